/** Rates from a port's wrapping byte counter. */
import { Table } from '../index/column';
import { KeyMap } from '../index/key-map';
import { modulo } from './delays';
import type { HopTable } from './tables';
import type { Port } from './topology';

/** Stands in for an unknown speed, to bound how soon the counter can go round. */
const FASTEST_LINK_BPS = 800e9;

/**
 * The node's time between two readings; NaN unless it is sure. `capturedNs` is the time between their frames.
 * Past one lap of either counter, or with the packets out of order, the difference would be wrong.
 */
export function intervalNs(hops: HopTable, port: Port, from: number, to: number, capturedNs: number): number {
  const lapNs = Math.min(port.timeWrapNs, (port.txBytesWrap * 8e9) / (port.linkBps || FASTEST_LINK_BPS));
  const ns = modulo(hops.counterNs.get(to) - hops.counterNs.get(from), port.timeWrapNs);
  const isInOrder = capturedNs >= 0 && ns > 0 && ns - capturedNs < port.timeWrapNs / 2;
  return isInOrder && capturedNs <= lapNs && ns <= lapNs ? ns : NaN;
}

/** In bits a second. NaN if a counter that does not wrap has fallen. */
export function rateBetween(hops: HopTable, port: Port, from: number, to: number, ns: number): number {
  const bytes = modulo(hops.txBytes.get(to) - hops.txBytes.get(from), port.txBytesWrap);
  return bytes >= 0 ? (bytes * 8e9) / ns : NaN;
}

/** The last reading of each counter. */
export class Counters extends Table {
  private readonly hop = this.ints();
  private readonly capturedNs = this.doubles();
  private readonly rows = new KeyMap();

  /** Sets the hop's utilisation or rate. Only readings of one `stream` are paired. */
  read(hops: HopTable, hop: number, port: Port, stream: number, timeNs: number): void {
    let row = this.rows.get(port.id, stream, 0, 0);
    if (row === 0) this.rows.set(port.id, stream, 0, 0, (row = this.addRow()));
    else {
      const previous = this.hop.get(row);
      const ns = intervalNs(hops, port, previous, hop, timeNs - this.capturedNs.get(row));
      const rate = rateBetween(hops, port, previous, hop, ns);
      if (!(port.linkBps > 0)) hops.rate.set(hop, rate);
      else if (Number.isNaN(hops.utilisation.get(hop))) hops.utilisation.set(hop, rate / port.linkBps);
    }
    this.hop.set(row, hop);
    this.capturedNs.set(row, timeNs);
  }
}
