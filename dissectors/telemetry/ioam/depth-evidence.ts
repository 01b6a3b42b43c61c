/** What the traces of one namespace show about the unit of their queue depths. */
import type { Trace } from '../../core';
import type { Verdict } from './timestamp-evidence';
import type { DepthUnit } from './units';

/** An IPv6 header alone. */
const SMALLEST_PACKET_BYTES = 40;
/** Buffers of 64 bytes that a port of 1.6 Tb/s sends in a nanosecond. */
const MOST_BUFFERS_PER_NS = 1600 / 8 / 64;
/** At 64 bytes each, a single queue of 64 MB. */
const MOST_BUFFERS = 2 ** 20;
const ENOUGH_SAMPLES = 20;

export class DepthEvidence {
  /** Records with a queue that was not empty. */
  queued = 0;
  private empty = 0;
  private tiny = 0;
  private huge = 0;
  private timedDepth = 0;
  private timedNs = 0;

  observe({ hops, count }: Trace): void {
    for (let i = 0; i < count; i++) {
      const { queueDepth, residenceNs } = hops[i];
      if (queueDepth === 0) this.empty++;
      if (!(queueDepth > 0)) continue;
      this.queued++;
      if (queueDepth < SMALLEST_PACKET_BYTES) this.tiny++;
      if (queueDepth > MOST_BUFFERS) this.huge++;
      if (!(residenceNs > 0)) continue;
      this.timedDepth += queueDepth;
      this.timedNs += residenceNs;
    }
  }

  verdict(looksLikeLinux: boolean): Verdict<DepthUnit> {
    const bytes = (reason: string): Verdict<DepthUnit> => ({ value: 'bytes', reason });
    if (this.timedDepth > this.timedNs * MOST_BUFFERS_PER_NS)
      return bytes('no port could send that many buffers within the transit delays');
    if (this.tiny * ENOUGH_SAMPLES > this.queued)
      return { value: 'buffers', reason: 'some depths are less than the bytes of any packet' };
    if (looksLikeLinux) return bytes('the timestamps are those of Linux, which counts bytes');
    if (this.huge * ENOUGH_SAMPLES > this.queued) return bytes('no queue holds that many buffers');
    if (this.tiny === 0 && this.empty > 0 && this.queued >= ENOUGH_SAMPLES)
      return bytes("queues are either empty or hold at least a packet's bytes");
    return { value: 'buffers', reason: 'RFC 9197 says so and nothing in the capture says otherwise' };
  }
}
