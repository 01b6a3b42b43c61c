/** The commands and their flags. Each command's code is loaded only when it runs, to keep start-up short. */
import { Command, InvalidArgumentError, Option } from 'commander';
import { builtInProtocols } from '../dissectors';
import { settingsOf } from '../engine/settings';
import { UsageError } from '../engine/support/errors';
import { VERSION } from '../engine/support/version';
import type { ReadOptions } from './read';
import type { ReportOptions } from './report';
import type { ServeOptions } from './serve';
import type { TableOptions } from './tables';

const repeatable = (flags: string, description: string): Option =>
  new Option(flags, description)
    .argParser((value, earlier: string[]) => [...earlier, value])
    .default([], 'none');

function wholeNumber(flags: string, description: string, min: number, max = Number.MAX_SAFE_INTEGER): Option {
  return new Option(flags, description).argParser((text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(
      `It must be a whole number from ${min}${max === Number.MAX_SAFE_INTEGER ? ' up' : ` to ${max}`}.`,
    );
  });
}

function addCommonOptions(command: Command): Command {
  return command
    .addOption(repeatable('-o, --option <name:value>', 'change a setting; "spindrift --help" lists them'))
    .addOption(
      repeatable('-d, --decode-as <rule>', 'decode a port or type as a protocol: udp.port==9000,uet'),
    )
    .addOption(repeatable('--plugin <file.ts>', 'add the protocols of a plugin; it runs as code'))
    .option('--no-cache', 'ignore any saved index (none is kept)');
}

const followOption = (): Option => new Option('--follow', 'in the app, keep reading a file that grows');
const flowOption = (): Option =>
  wholeNumber('--flow <id>', 'only this flow, by its id in "spindrift flows"', 0);
const formatOption = (): Option =>
  new Option('--format <format>', 'how to print the rows').choices(['table', 'json', 'csv']).default('table');

const settingsHelp = (): string =>
  `\nSettings, for -o:\n${settingsOf(builtInProtocols)
    .map(({ name, description, expects }) => `  ${name}: ${expects}\n      ${description}`)
    .join('\n')}`;

async function runRoot(
  files: string[],
  options: Partial<ReadOptions> & Omit<ReadOptions, 'read'>,
): Promise<void> {
  if (options.read !== undefined) {
    if (files.length > 0) throw new UsageError(`-r reads one file, so "${files[0]}" is one too many.`);
    return (await import('./read')).readPackets({ ...options, read: options.read });
  }
  if (options.T || options.V || options.x || options.c || options.e.length > 0)
    throw new UsageError('Name the capture to print with -r FILE.');
  return (await import('./launch')).launch(files, options);
}

export function createProgram(): Command {
  const program = new Command('spindrift')
    .description(
      'A packet analyzer for AI and HPC fabrics. With no command it opens the app; with -r it prints packets.',
    )
    .version(VERSION, '-v, --version')
    .enablePositionalOptions()
    .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, 'spindrift:')) })
    .argument('[file...]', 'a capture to open in the app')
    .option('-r, --read <file>', 'print the packets of a capture')
    .addOption(new Option('-T <format>', 'how to print them').choices(['text', 'fields']))
    .addOption(repeatable('-e <field>', 'a field to print with -T fields'))
    .addOption(
      repeatable('-E <name=value>', 'header, separator, aggregator, quote or occurrence, for -T fields'),
    )
    .option('-V', 'print each packet’s tree')
    .option('-x', 'print each packet’s bytes')
    .addOption(wholeNumber('-c <count>', 'read only this many packets', 1))
    .option('-n', 'do not resolve names (none ever is)')
    .addOption(followOption())
    .addHelpText('after', settingsHelp)
    .action(runRoot);
  addCommonOptions(program);

  // These may stand before the command's name as well as after it.
  const command = (name: string, description: string): Command =>
    addCommonOptions(program.command(name).description(description)).hook('preAction', (self) => {
      for (const key of ['option', 'decodeAs', 'plugin'])
        self.setOptionValue(
          key,
          [program, self].flatMap((each) => each.getOptionValue(key) as string[]),
        );
      if (program.getOptionValue('follow')) self.setOptionValue('follow', true);
    });

  command('flows', 'list the flows of a capture')
    .argument('<file...>', 'the capture')
    .addOption(formatOption())
    .action(async (files: string[], options: TableOptions) =>
      (await import('./tables')).listFlows(files, options),
    );

  command('episodes', 'list each loss with its trim, NACK, retransmission and ACK')
    .argument('<file...>', 'the capture')
    .addOption(flowOption())
    .addOption(formatOption())
    .action(async (files: string[], options: TableOptions) =>
      (await import('./tables')).listEpisodes(files, options),
    );

  command('report', 'write the report of a flow, or of the whole capture')
    .argument('<file...>', 'the capture')
    .addOption(flowOption())
    .requiredOption('--output <file>', 'where to write it: .html, .md, .json or .csv')
    .action(async (files: string[], options: ReportOptions) =>
      (await import('./report')).writeReport(files, options),
    );

  command('serve', 'serve the app on this machine’s loopback address, and print that address')
    .argument('[file...]', 'a capture to open')
    .addOption(wholeNumber('--port <number>', 'the port; any free one if not given', 0, 65535))
    .option('--no-open', 'do not open a browser')
    .addOption(followOption())
    .action(async (files: string[], options: ServeOptions) =>
      (await import('./serve')).serve(files, options),
    );

  return program;
}
