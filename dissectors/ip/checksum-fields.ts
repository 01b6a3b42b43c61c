import type { Packet } from '../core';
import { ChecksumStatus, checksumStatusNames, correctChecksum } from './checksum';

type Derived<H> = {
  readonly after: 'checksum';
  readonly title: string;
  value(header: H, packet: Packet): number | undefined;
};

/** The derived fields that judge a header's `checksum`. `badName` is the filter name of the error. */
export function checksumVerdict<H>(
  badName: string,
  statusOf: (header: H, packet: Packet) => ChecksumStatus,
): Record<'checksum_status' | 'checksum_bad', Derived<H>> {
  const status = { as: 'checksum.status', title: 'Checksum status', names: checksumStatusNames };
  const bad = { name: badName, title: 'Bad checksum', type: 'none', severity: 'error' };
  return {
    checksum_status: { ...status, after: 'checksum', value: statusOf },
    checksum_bad: {
      ...bad,
      after: 'checksum',
      value: (h, packet) => (statusOf(h, packet) === ChecksumStatus.bad ? 1 : undefined),
    },
  };
}

/** The derived field that says what the checksum should be, where it is verified. */
export function calculatedChecksum<H extends { checksum: number }>(
  sumOf: (header: H, packet: Packet) => number | undefined,
): Derived<H> & { readonly hex: number } {
  return {
    title: 'Calculated checksum',
    hex: 4,
    after: 'checksum',
    value(h, packet) {
      const sum = sumOf(h, packet);
      return sum === undefined ? undefined : correctChecksum(sum, h.checksum);
    },
  };
}
