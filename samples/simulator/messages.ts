import type { TransportSpec } from './scenario';

export interface MessageSlice {
  /** Counted from 0 within the transfer. */
  readonly message: number;
  readonly messageBytes: number;
  readonly offset: number;
  readonly payloadBytes: number;
}

const packetsPerMessage = ({ messageBytes, mtu }: TransportSpec): number => Math.ceil(messageBytes / mtu);

export function packetCount(bytes: number, spec: TransportSpec): number {
  return (
    Math.floor(bytes / spec.messageBytes) * packetsPerMessage(spec) +
    Math.ceil((bytes % spec.messageBytes) / spec.mtu)
  );
}

/** Which part of which message the packet with this index carries. */
export function sliceOf(index: number, transferBytes: number, spec: TransportSpec): MessageSlice {
  const message = Math.floor(index / packetsPerMessage(spec));
  const messageBytes = Math.min(spec.messageBytes, transferBytes - message * spec.messageBytes);
  const offset = (index % packetsPerMessage(spec)) * spec.mtu;
  return { message, messageBytes, offset, payloadBytes: Math.min(spec.mtu, messageBytes - offset) };
}
