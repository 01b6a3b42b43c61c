/** The tree of what a source or sink writes: an SRH TLV in early drafts, a destination option in later ones. */
import {
  layout,
  uint,
  valueField,
  type FieldInfo,
  type Header,
  type Layout,
  type Packet,
  type PartSink,
} from '../../core';
import type { FieldSpec } from '../../core/field';
import { Chain } from '../../ip/ipv6-chain';
import { openOption, type OptionPlace } from '../../ip/ipv6-option-head';
import { SECOND_NS } from './clock';
import { Form, formOf, hasStack, StampPlace, wrapsStack } from './locate';

/** `stamp` is either, in a packet where no stack tells which. */
type Role = 'source' | 'sink' | 'stamp';

export const loadLevel = (): FieldSpec<'uint'> =>
  uint(4, 'Load', { explain: (level) => `level ${level} of 15` });

const port = { if_id: uint(12, 'Interface'), if_ld: loadLevel() };
const time = { sec: uint(32, 'Seconds'), nsec: uint(32, 'Nanoseconds') };
const session_id = uint(16, 'Session');

function byRole(fields: typeof time): Record<Role, Layout> {
  const of = (role: Role): Layout =>
    layout({
      name: `pt.${role}`,
      fields,
      derived: {
        time: {
          title: 'Time',
          type: 'date',
          after: 'nsec',
          value: (h) => (h.nsec < SECOND_NS ? BigInt(h.sec) * BigInt(SECOND_NS) + BigInt(h.nsec) : undefined),
        },
      },
    });
  return { source: of('source'), sink: of('sink'), stamp: of('stamp') };
}

const tlvFields = { ...port, ...time, session_id, sequence: uint(16, 'Sequence number') };
const optionFields = { ...time, session_id, ...port };
export const stampTlvs = byRole(tlvFields);
const stampOptions = byRole(optionFields);

const guessed = valueField(
  'pt.guessed',
  'Taken for Path Tracing by its length and place; pt.option_type would confirm it',
  'none',
  { severity: 'note' },
);

export const stampOptionParts: readonly Layout[] = Object.values(stampOptions);
export const stampValues: readonly FieldInfo[] = [guessed];

/** For a stamp in the extension header `h`. The source's shares an IPv6 header with the stack; the sink's lies just outside. */
export function roleOf(packet: Packet, h: Header, kind: number): Role {
  const { bytes, network } = packet;
  if (network.addressBytes === 16 && hasStack(packet, network.start, h.limit)) return 'source';
  return wrapsStack(packet, new Chain().from(bytes, kind, h.start, h.limit), h.limit) ? 'sink' : 'stamp';
}

export const titleOf = (role: Role): string => `Path Tracing ${role === 'stamp' ? 'source or sink' : role}`;

/** A guess gives way to any surer stamp of the same IPv6 header. */
function isSurest(packet: Packet, h: Header, at: number): boolean {
  const surest = new StampPlace();
  surest.search(packet, new Chain().after(packet.bytes, packet.network.start, h.limit), h.limit);
  return surest.at === at;
}

/** False if the option is no stamp. */
export function listStampOption(
  packet: Packet,
  h: Header,
  kind: number,
  place: OptionPlace,
  outside: PartSink,
): boolean {
  const form = formOf(packet, kind, place.start);
  if (form === Form.none) return false;
  const role = roleOf(packet, h, kind);
  if (form === Form.guessedOption && (role === 'stamp' || !isSurest(packet, h, place.start))) return false;
  const sink = openOption(outside, place, `${titleOf(role)} [experimental]`);
  if (form === Form.guessedOption) sink.generated(guessed);
  sink.add(stampOptions[role], place.start + 2);
  return true;
}
