import { decode } from './literal-frames';

export const from = (first, end) => Array.from({ length: Math.max(0, end - first) }, (_, i) => first + i);

/** These count what was captured, or say that it was too little. */
const DEPENDS_ON_CUT = /^data\.len$|\.status$/;

const numbersOf = ({ nodes }) =>
  nodes
    .filter(({ field, value }) => /number|bigint/.test(typeof value) && !DEPENDS_ON_CUT.test(field.name))
    .map(({ field, value }) => `${field.name}=${value}`);

/** What is wrong with a frame's tree at each snapshot length. */
export function faultsWhenCut({ bytes, route }) {
  const truth = new Set(numbersOf(decode(bytes, { route })));
  return from(0, bytes.length).flatMap((length) => {
    const cut = decode(bytes.subarray(0, length), { route, wireBytes: bytes.length });
    return [
      ...['_ws.malformed', 'frame.shortened'].filter((problem) => problem in cut.fields),
      ...(/undefined|NaN/.test(cut.summary.info) ? [cut.summary.info] : []),
      // A compare-and-swap is a plain atomic operation until its first four bytes are there.
      ...numbersOf(cut).filter(
        (value) => !truth.has(value) && !truth.has(value.replace('atomic_op', 'comp_swap')),
      ),
    ].map((fault) => `at ${length} bytes: ${fault}`);
  });
}
