import type { Figures } from '../figures/figures';
import { KeyMap } from '../index/key-map';
import { FieldReader } from '../packets/field-reader';
import { MAX_ROWS, Parties, partyFilter, type AddressKind, type Party, type Rows } from './parties';
import { Span, type Times } from './span';
import type { Tally } from './tally';

/** A sent the first packet. Bytes are those of whole frames on the wire. */
export interface ConversationRow extends Times {
  addressA: string;
  /** Only for TCP and UDP. */
  portA: number | null;
  addressB: string;
  portB: number | null;
  packets: number;
  bytes: number;
  packetsAToB: number;
  bytesAToB: number;
  packetsBToA: number;
  bytesBToA: number;
  filter: string;
}

const NO_STREAM = -1;

interface Conversation {
  readonly a: number;
  readonly b: number;
  readonly stream: number;
  readonly span: Span;
}

export function conversations(
  figures: Figures,
  kind: AddressKind,
  maxRows = MAX_ROWS,
): Tally<Rows<ConversationRow>> {
  const list: Conversation[] = [];
  const numbers = new KeyMap();
  let packetsLeftOut = 0;
  let current = 0;
  // Two hosts may use the same ports again for a new connection.
  const streams = kind === 'tcp' ? new FieldReader(figures, ['tcp.stream']) : undefined;
  let stream = NO_STREAM;
  const parties = new Parties(figures, kind, 2 * maxRows, (sender, receiver) => {
    const low = Math.min(sender, receiver);
    const high = Math.max(sender, receiver);
    let number = numbers.get(low, high, stream, 0);
    if (number === 0 && low !== 0 && list.length < maxRows) {
      number = list.push({ a: sender, b: receiver, stream, span: new Span() });
      numbers.set(low, high, stream, 0, number);
    }
    if (number === 0) packetsLeftOut++;
    else list[number - 1].span.add(figures.capture.frames, current, sender === list[number - 1].a);
  });
  const oneWay = (from: Party, to: Party): string =>
    `(${partyFilter(kind, from, 'src')} && ${partyFilter(kind, to, 'dst')})`;
  function rowOf({ a, b, stream: own, span }: Conversation): ConversationRow {
    const [first, second] = [parties.get(a), parties.get(b)];
    return {
      addressA: first.address,
      portA: first.port,
      addressB: second.address,
      portB: second.port,
      packets: span.forwardPackets + span.backwardPackets,
      bytes: span.forwardBytes + span.backwardBytes,
      packetsAToB: span.forwardPackets,
      bytesAToB: span.forwardBytes,
      packetsBToA: span.backwardPackets,
      bytesBToA: span.backwardBytes,
      ...span.times(),
      filter:
        own !== NO_STREAM ? `tcp.stream == ${own}` : `${oneWay(first, second)} || ${oneWay(second, first)}`,
    };
  }
  return {
    add(frame) {
      stream = Number(streams?.read(frame)[0].at(-1)?.value ?? NO_STREAM);
      parties.read((current = frame));
    },
    result: () => ({ rows: list.map(rowOf).sort((a, b) => b.packets - a.packets), packetsLeftOut }),
  };
}
