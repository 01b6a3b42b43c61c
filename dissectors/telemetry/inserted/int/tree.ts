/** Shows a stack that has been read. */
import { valueField, type FieldInfo, type Layout, type Packet, type PartSink } from '../../../core';
import { describePath, tracesOf } from '../path-text';
import { headers, shims, tail } from './headers';
import { itemFields } from './items';
import { dialects, domainData, listMetadata } from './metadata';
import { IntType, SHIM_BYTES, type Stack } from './stack';

const hopFields = itemFields('int.hop');
const hop = valueField('int.hop', 'Hop', 'none');
const hopCount = valueField('int.hop_count', 'Hops in the stack', 'uint');
const problem = valueField('int.problem', 'Not usable', 'string', { severity: 'warning' });
const experimental = valueField('int.experimental', 'Experimental', 'string', { severity: 'note' });

export const stackParts: readonly Layout[] = [...Object.values(shims), ...Object.values(headers), tail];
export const stackValues: readonly FieldInfo[] = [
  hop,
  hopCount,
  problem,
  experimental,
  domainData,
  ...Object.values(hopFields),
];

function shimOf({ carrier, isOld, version }: Stack): Layout | undefined {
  if (carrier === 'geneve') return undefined;
  if (!isOld) return shims[carrier];
  if (carrier === 'gpe') return shims.oldGpe;
  return version === '1.0' ? shims.oldTransport : shims.oldBare;
}

function doubtOf({ dialect, carrier, version }: Stack): string | undefined {
  if (version === undefined) return undefined;
  if (dialect === dialects.geant) return 'the sizes of GÉANT’s variant are inferred from the length of a hop';
  if (version === '0.4') return 'version 0.4 is inferred from the mark on the last word';
  if (version !== '2.x') return 'the meaning of this version’s instructions rests on one source';
  return carrier === 'geneve' ? 'the layout in Geneve rests on one source' : undefined;
}

export function listStack(stack: Stack, packet: Packet, limit: number, sink: PartSink): void {
  const { start, version, type, hopsAt, hopBytes, hops, tailAt, end } = stack;
  const listData = (from: number, to: number): void => {
    if (from < to && to <= limit) sink.value(domainData, packet.bytes.subarray(from, to), from, to - from);
  };
  const shim = shimOf(stack);
  if (shim) sink.add(shim, start);
  if (type === IntType.destination) listData(start + SHIM_BYTES, end);
  if (version === undefined) return;
  sink.add(headers[type === IntType.mx ? 'mx' : version], start + SHIM_BYTES);
  const doubt = doubtOf(stack);
  if (doubt) sink.generated(experimental, doubt);
  if (stack.problem) return sink.generated(problem, stack.problem);
  sink.generated(hopCount, hops);
  const contents = { from: stack.dialect, bitmap: stack.bitmap, fields: hopFields };
  for (let index = 0; index < stack.hopsBefore(limit); index++) {
    const at = hopsAt + index * hopBytes;
    const inside = sink.branch(hop, undefined, at, hopBytes, `Hop ${hops - index} of ${hops}`);
    listMetadata(contents, packet, [at, at + hopBytes], inside);
  }
  listData(hopsAt + hops * hopBytes, tailAt);
  if (tailAt < end) sink.add(tail, tailAt);
}

export function describeStack(stack: Stack, packet: Packet, limit: number): string {
  const { version, type, isOld, isCopy } = stack;
  if (version === undefined) return type === IntType.destination ? 'INT for the destination' : 'INT';
  const name = `${isOld ? `INT ${version}` : type === IntType.mx ? 'INT-MX' : 'INT-MD'}${isCopy ? ' copy' : ''}`;
  if (stack.problem) return `${name} [${stack.problem}]`;
  if (type === IntType.mx) return name;
  return `${name}, ${describePath(tracesOf((traces) => stack.addTrace(packet, limit, traces))[0])}`;
}
