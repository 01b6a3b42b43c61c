/** TCP segments laid out byte by byte, and conversations made of them. */
import { bytesOf, ipFrame, zeros } from './packets';

const FLAG_BITS = { F: 1, S: 2, R: 4, P: 8, A: 16, E: 64, C: 128, N: 256 };

/**
 * A segment from the client, or with `back` from the server. `flags` are letters; `data` is a length,
 * text or bytes; `sack` lists edges; `ms` is its time. Numbers count from `bases`, the client's first.
 */
export function segment({
  flags = 'A',
  seq = 1,
  ack = 1,
  data = 0,
  window = 1000,
  sack = [],
  shift,
  ports = [40_000, 9000],
  bases = [1000, 70_000],
  ms,
  ...options
}) {
  const own = options.back ? 1 : 0;
  const bits = flags.split('').reduce((sum, letter) => sum | FLAG_BITS[letter], 0);
  const extras = [
    ...(shift === undefined ? [] : [1, 3, 3, shift]),
    ...(sack.length > 0 ? [1, 1, 5, 2 + 4 * sack.length] : []),
    ...sack.flatMap((edge) => bytesOf(4, bases[1 - own] + edge)),
  ];
  const header = [
    ...bytesOf(2, ports[own]),
    ...bytesOf(2, ports[1 - own]),
    ...bytesOf(4, bases[own] + seq),
    ...bytesOf(4, bits & FLAG_BITS.A ? bases[1 - own] + ack : 0),
    ...bytesOf(2, ((5 + extras.length / 4) << 12) | bits),
    ...bytesOf(2, window),
    ...zeros(4),
  ];
  const payload = typeof data === 'number' ? zeros(data) : Buffer.from(data);
  const at = ms === undefined ? undefined : Math.round(ms * 1e6);
  return ipFrame(6, [...header, ...extras, ...payload], { at, ...options });
}

/** As seen at the client, with a round trip of 10 ms. */
export const handshake = (common = {}) => [
  { flags: 'S', seq: 0, ms: 0, ...common },
  { flags: 'SA', seq: 0, back: true, ms: 10, ...common },
  { ms: 10.01, ...common, shift: undefined },
];

/** Numbers the pieces of a conversation in order. Each is text or bytes from the client, or `{ back, data }`. */
export function conversation(port, ...pieces) {
  const next = [1, 1];
  const segments = pieces.map((piece) => {
    const { back = false, data } = piece.data === undefined ? { data: piece } : piece;
    const [seq, ack] = back ? next.toReversed() : next;
    next[Number(back)] += Buffer.from(data).length;
    return { flags: 'PA', seq, ack, back, data };
  });
  return [...handshake(), ...segments].map((one) => ({ ...one, window: 60_000, ports: [40_000, port] }));
}

/** Segments that are near to sensible ones, so that every rule of the analysis is met and narrowly missed. */
export function erraticConversations(seed, count, length) {
  const random = (below) => ((seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0) >>> 8) % below;
  const pick = (...choices) => choices[random(choices.length)];
  let ms = 0;
  return Array.from({ length: count }, (_, index) => {
    const common = { ports: [20_000 + index, 9], bases: [pick(1000, 2 ** 32 - 250, 2 ** 31 - 250), 70_000] };
    const opening = handshake({ shift: pick(undefined, 0, 2), window: 400 }).slice(pick(0, 0, 2));
    const ends = [0, 1].map(() => ({ next: 1, ack: 1, window: 400 }));
    const body = Array.from({ length }, () => {
      const back = random(2) === 0;
      const [own, peer] = back ? ends.toReversed() : ends;
      const data = back ? pick(0, 0, 0, 0, 0, 0, 0, 100) : pick(0, 1, 100, 100, 100, 100, 200);
      const seq = data
        ? pick(own.next, own.next, own.next, own.next + 100, peer.ack, own.next - 100, own.next - 200)
        : own.next;
      const start = Math.max(1, random(15) === 0 ? own.next - 1 : seq);
      own.next = Math.max(own.next, start + data);
      own.ack = Math.max(
        own.ack,
        pick(1, 1, 1, 1, 1, 1, peer.next + 100, peer.next, peer.next - 100, peer.next - 200, peer.next - 150),
      );
      if (random(8) === 0) own.window = pick(0, 100, 200, 400, 400);
      const sack = peer.next > own.ack + 100 && random(3) === 0 ? [peer.next - 100, peer.next] : [];
      const flags = random(10) === 0 ? pick('FA', 'FA', 'RA') : pick('A', 'A', 'PA');
      return { back, data, seq: start, ack: own.ack, window: own.window, sack, flags };
    });
    const again = pick([], [], handshake({ bases: [5000, 9000] }), [{ flags: 'R' }]);
    return [...opening.slice(0, pick(0, 0, 0, 1, 2)), ...opening, ...body, ...again].map((one) => ({
      ...common,
      ...one,
      ms: (ms += pick(0.1, 0.1, 1, 2, 8, 30)),
    }));
  }).flat();
}
