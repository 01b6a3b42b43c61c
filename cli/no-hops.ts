/** Why `hops` has nothing to list, as far as the first frames tell. */
import type { Figures } from '../engine/figures/figures';
import { fieldCatalogue } from '../engine/packets/catalogue';
import type { Registry } from '../dissectors/core/registry';
import { selectorOf } from './filter';

/** Bounds the search, which dissects each frame again. */
const FRAMES_SEARCHED = 1000;

const NO_TELEMETRY =
  'The capture has no in-band telemetry that Spindrift recognises. A format with no code point of its own needs -d or a setting.';

const REASONS: readonly (readonly [filter: string, reason: string])[] = [
  ['plugin.error', 'A plugin failed, so its hop records are missing. -Y plugin.error lists the packets.'],
  [
    'hpcc',
    'No switch has written to the HPCC headers. If they are of another layout, the setting is hpcc.layout.',
  ],
  [
    'hpcc_sim',
    'This is the HPCC simulator’s link type. Name the data’s destination port, as in -d udp.port==100,hpcc.',
  ],
  [
    'int || ipv6.opt.ioam.dex.ext_flags',
    'The packets ask for telemetry but carry no hop records. With INT-MX and IOAM direct export, nodes send theirs to a collector.',
  ],
  ['ipv6.routing.srh.addr', 'The packets state their SRv6 route, but carry no records from its hops.'],
];

export function whyNoHops(figures: Figures, registry: Registry): string {
  const catalogue = fieldCatalogue(registry.protocols);
  const last = Math.min(figures.capture.frames.count, FRAMES_SEARCHED);
  for (const [filter, reason] of REASONS) {
    if (!catalogue.has(filter.split(' ')[0])) continue;
    const matches = selectorOf(filter, catalogue)(figures);
    for (let frame = 1; frame <= last; frame++) if (matches(frame, 0)) return reason;
  }
  return NO_TELEMETRY;
}
