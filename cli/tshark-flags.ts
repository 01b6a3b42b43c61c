/** What tshark has and Spindrift lacks is named as such, so that nobody hunts for a typing mistake. */
import { Option, type Command } from 'commander';
import { UsageError } from '../engine/support/errors';

const CAPTURING = 'It reads captures and makes none: pipe one in, as in "tcpdump -U -w - | spindrift -r -".';

/** Each flag's spellings, with what to do instead where there is something. */
const UNSUPPORTED: readonly (readonly [spellings: string, advice?: string])[] = [
  ['-i --interface -s --snapshot-length -p --no-promiscuous-mode -I --monitor-mode', CAPTURING],
  ['-B --buffer-size -y --linktype -D --list-interfaces -L --list-data-link-types', CAPTURING],
  ['--time-stamp-type --list-time-stamp-types -a --autostop -b --ring-buffer', CAPTURING],
  ['-f -R --read-filter', 'Use a display filter, with -Y.'],
  ['-N -H -W', 'Names are never resolved.'],
  ['-G', '"spindrift fields" lists the fields.'],
  ['-X', 'Plugins are written in TypeScript, and named with --plugin.'],
  ['-j -J', 'Choose fields with -e.'],
  ['-C', 'Give settings with -o.'],
  [
    '--enable-protocol --disable-protocol --enable-heuristic --disable-heuristic',
    'Use -d, as in -d udp.port==53,data.',
  ],
  ['-M -u -g -U -K --capture-comment --hexdump --color --temp-dir --elastic-mapping-filter'],
  ['--export-objects --export-tls-session-keys'],
  ['--log-level --log-fatal --log-domains --log-debug --log-noisy --log-file'],
];

const ALWAYS_SO =
  /^(tcp\.(analyze_sequence_numbers|calculate_timestamps|track_bytes_in_flight):\s*true|nameres\.(mac|network|transport)_name:\s*false)$/i;

/** A preference of tshark's that scripts often set, and that asks for what Spindrift always does. */
export const isAlwaysSo = (assignment: string): boolean => ALWAYS_SO.test(assignment);

export const unsupported = (what: string, advice?: string): UsageError =>
  new UsageError(`tshark’s ${what} is not supported.${advice ? ` ${advice}` : ''}`);

export function refuseTsharkFlags(program: Command): void {
  for (const [spellings, advice] of UNSUPPORTED) {
    for (const flag of spellings.split(' ')) {
      const refuse = (): never => {
        throw unsupported(`flag ${flag}`, advice);
      };
      const option = new Option(`${flag} [value]`).hideHelp();
      program.addOption(option).on(`option:${option.name()}`, refuse);
    }
  }
}

/** An option that takes one of `supported`, and tells tshark's other values from mistakes. */
export function choiceOption(
  flags: string,
  description: string,
  supported: readonly string[],
  onlyTshark?: RegExp,
): Option {
  const [flag] = flags.split(' ');
  const choices = supported.join(', ');
  return new Option(flags, `${description}: ${choices}`).argParser((value) => {
    if (supported.includes(value)) return value;
    if (onlyTshark?.test(value)) throw unsupported(`${flag} ${value}`, `${flag} takes ${choices}.`);
    throw new UsageError(`${flag} takes ${choices}, not "${value}".`);
  });
}
