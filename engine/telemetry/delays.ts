/** Works the three delays out of a trace, and charges each to its node. */
import { MAX_HOPS, type Hop, type Trace } from '../../dissectors/core/trace';
import type { DelayKind } from './types';

/** In rising order of trust. A raw delay is a count of an unknown unit. */
export const Delay = { none: 0, raw: 1, queue: 2, hopToHop: 3, residence: 4 } as const;
export type Delay = (typeof Delay)[keyof typeof Delay];

export const DELAY_KINDS: readonly (DelayKind | null)[] = [null, null, 'queue', 'hop-to-hop', 'residence'];

export const modulo = (value: number, wrap: number): number =>
  wrap === Infinity ? value : value - Math.floor(value / wrap) * wrap;

/** Between two clocks, either of which may be ahead. */
function across(seconds: number, ns: number, wrap: number): number {
  const difference = modulo(seconds * 1e9 + ns, wrap);
  return difference >= wrap / 2 ? difference - wrap : difference;
}

function residenceOf(hop: Hop, wrap: number): number {
  if (!Number.isNaN(hop.residenceNs)) return hop.residenceNs;
  const ns = modulo((hop.egressSeconds - hop.ingressSeconds) * 1e9 + (hop.egressNs - hop.ingressNs), wrap);
  return ns >= 0 ? ns : NaN;
}

function linkOf(from: Hop, to: Hop, wrap: number): number {
  return Number.isNaN(from.egressNs)
    ? across(to.ingressSeconds - from.ingressSeconds, to.ingressNs - from.ingressNs - from.residenceNs, wrap)
    : across(to.ingressSeconds - from.egressSeconds, to.ingressNs - from.egressNs, wrap);
}

/** A queue lies after a node's ingress and before its egress, so it falls to the earlier ingress or the later egress. */
function hopToHopOf({ hops, count, timeWrapNs }: Trace, index: number): number {
  const hop = hops[index];
  if (index + 1 < count && !Number.isNaN(hop.ingressNs)) {
    const next = hops[index + 1];
    return across(next.ingressSeconds - hop.ingressSeconds, next.ingressNs - hop.ingressNs, timeWrapNs);
  }
  if (index === 0) return NaN;
  const previous = hops[index - 1];
  return across(hop.egressSeconds - previous.egressSeconds, hop.egressNs - previous.egressNs, timeWrapNs);
}

/** The delays of the trace that was measured last, by hop. NaN is unknown. */
export class Delays {
  readonly charged = new Float64Array(MAX_HOPS);
  readonly kinds = new Uint8Array(MAX_HOPS);
  /** Into the hop. */
  readonly linkNs = new Float64Array(MAX_HOPS);

  measure(trace: Trace): void {
    const { hops, count, timeWrapNs, timesAreNs } = trace;
    const comparable = timesAreNs && trace.clocksAgree;
    for (let index = 0; index < count; index++) {
      const hop = hops[index];
      let delay = residenceOf(hop, timeWrapNs);
      let kind: Delay = timesAreNs ? Delay.residence : Delay.raw;
      if (Number.isNaN(delay) && comparable) {
        delay = hopToHopOf(trace, index);
        kind = Delay.hopToHop;
      }
      if (Number.isNaN(delay) && trace.queueUnit === 'bytes' && hop.linkBps > 0) {
        delay = (hop.queueDepth * 8e9) / hop.linkBps;
        kind = Delay.queue;
      }
      this.charged[index] = Math.round(delay);
      this.kinds[index] = Number.isNaN(delay) ? Delay.none : kind;
      this.linkNs[index] =
        comparable && index > 0 ? Math.round(linkOf(hops[index - 1], hop, timeWrapNs)) : NaN;
    }
  }
}
