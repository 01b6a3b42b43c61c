/** INT as a Geneve option. `at` is where the option starts, or -1 if there is none. */
import { layout, type Layout, type Packet, type PartSink, type Traces } from '../../../core';
import { Fit, stack } from './stack';
import { describeStack, listStack, stackParts } from './tree';

const group = layout({ name: 'int', title: 'In-band Network Telemetry', fields: {} });

export const intOptionParts: readonly Layout[] = [group, ...stackParts];

const isInt = ({ bytes }: Packet, at: number, limit: number): boolean =>
  at >= 0 && stack.read('geneve', bytes, at, limit) !== Fit.none;

export function readIntOption(packet: Packet, at: number, limit: number, traces: Traces): void {
  if (isInt(packet, at, limit)) stack.addTrace(packet, limit, traces);
}

export function listIntOption(packet: Packet, at: number, limit: number, sink: PartSink): void {
  if (!isInt(packet, at, limit)) return;
  sink.add(group, at, stack.end - at);
  listStack(stack, packet, limit, sink);
}

export const describeIntOption = (packet: Packet, at: number, limit: number): string =>
  isInt(packet, at, limit) ? ` · ${describeStack(stack, packet, limit)}` : '';
