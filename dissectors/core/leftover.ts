import type { Header } from './layout';
import type { Protocol } from './protocol';

export type Position = Pick<Header, 'start' | 'payloadStart' | 'end' | 'enclosingEnd' | 'limit'>;

export interface PlacedLayer {
  readonly protocol: Protocol;
  readonly position: Position;
}

export function positionOf({ start, payloadStart, end, enclosingEnd, limit }: Header): Position {
  return { start, payloadStart, end, enclosingEnd, limit };
}

/** Where the layers inside one stop using its bytes. `payloadEnd` is where the last layer's payload ends. */
export function leftoverStart(layers: readonly PlacedLayer[], index: number, payloadEnd: number): number {
  const bounding = layers
    .slice(index + 1)
    .find(({ protocol }) => 'span' in protocol || 'listLeftover' in protocol);
  const overrun = layers
    .slice(index + 1)
    .find(({ protocol, position }) => 'overruns' in protocol && position.end > position.enclosingEnd);
  return (overrun ?? bounding)?.position.end ?? payloadEnd;
}
