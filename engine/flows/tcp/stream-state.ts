import { FramingState, type StreamProtocol } from '../../../dissectors/application/stream';

/** The most that is kept of a message whose length is not yet known, such as HTTP's headers. */
export const MAX_HELD_BYTES = 64 * 1024;
const NO_BYTES = new Uint8Array(0);

/** Where one direction is in its messages. Sequence numbers are relative, in signed words. */
export class StreamState extends FramingState {
  /** The end of the bytes that have been followed. */
  reached = 0;
  /** The split message under way, or 0, and its latest part. */
  message = 0;
  lastPart = 0;
  /** The latest payload in which a message is shown. */
  lastShown = 0;
  /** Bytes of the current piece that are still to come. */
  owed = 0;
  /** The start of a piece that could not be measured yet. */
  held = NO_BYTES;
  heldBytes = 0;
  /** Stretches of the current piece that are missing, as starts and ends. */
  gaps: number[] | undefined = undefined;

  constructor(readonly stream: StreamProtocol) {
    super();
  }
}

export const isUnderWay = (state: StreamState): boolean =>
  state.owed > 0 || state.continues || state.heldBytes > 0;

/** Gives up the message under way, but still passes over the bytes that it is known to have left. */
export function abandon(state: StreamState): void {
  state.message = state.heldBytes = 0;
  state.gaps = undefined;
  if (state.owed === 0) state.continues = false;
}

export function hold(state: StreamState, bytes: Uint8Array, at: number, end: number): void {
  const needed = state.heldBytes + end - at;
  if (needed > state.held.length) {
    const larger = new Uint8Array(Math.min(MAX_HELD_BYTES, 2 * needed));
    larger.set(state.held);
    state.held = larger;
  }
  while (at < end) state.held[state.heldBytes++] = bytes[at++];
}
