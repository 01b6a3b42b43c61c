/** HPCC's records in the tree. */
import { valueField, type FieldInfo, type Packet, type PartSink } from '../../core';
import { COUNT_BYTES, gbpsOf, RECORD_BYTES, type RecordKey, type Stack } from './hpcc-records';
import { queueUnitSetting, txBytesUnitSetting } from './hpcc-settings';

export const IMPOSSIBLE_COUNT = 'The hop count is too high for this layout; check hpcc.layout.';

const recordFields: Readonly<Record<RecordKey, FieldInfo>> = {
  speed: valueField('hpcc.hop.speed_code', 'Speed code', 'uint'),
  time: valueField('hpcc.hop.ts', 'Egress timestamp', 'uint'),
  txBytes: valueField('hpcc.hop.txbytes', 'Sent by the port, in units', 'uint'),
  queue: valueField('hpcc.hop.qlen', 'Queue length, in units', 'uint'),
};

const fields = {
  count: valueField('hpcc.nhop', 'Hop count', 'uint'),
  pathId: valueField('hpcc.path_id', 'Path ID', 'uint', { hex: 3 }),
  hop: valueField('hpcc.hop', 'Hop', 'none'),
  speed: valueField('hpcc.hop.speed', 'Link speed', 'double', { unit: 'Gb/s' }),
  sentBytes: valueField('hpcc.hop.sent_bytes', 'Sent by the port', 'uint64', { unit: 'bytes' }),
  queueBytes: valueField('hpcc.hop.queue_bytes', 'Queue length', 'uint64', { unit: 'bytes' }),
  echo: valueField('hpcc.echo', 'The records tell of the data that came the other way', 'none'),
  overwritten: valueField('hpcc.overwritten', 'Earlier records overwritten', 'uint', { severity: 'note' }),
  impossible: valueField('hpcc.bad_nhop', IMPOSSIBLE_COUNT, 'none', { severity: 'warning' }),
};

export const stackFields: readonly FieldInfo[] = [...Object.values(fields), ...Object.values(recordFields)];

const queueBytesOf = (stack: Stack, index: number, packet: Packet): number =>
  stack.codec.queue(packet.bytes, stack.recordAt(index)) * packet.settings.get(queueUnitSetting);

function listRecord(stack: Stack, index: number, packet: Packet, parent: PartSink): void {
  const { codec } = stack;
  const at = stack.recordAt(index);
  const gbps = gbpsOf(codec.speed(packet.bytes, at), packet);
  const queueBytes = queueBytesOf(stack, index, packet);
  const speed = Number.isNaN(gbps) ? 'unknown speed' : `${gbps} Gb/s`;
  const label = `Hop ${stack.crossed - stack.held + index}: ${speed}, queue ${queueBytes} bytes`;
  const sink = parent.branch(fields.hop, undefined, at, RECORD_BYTES, label);
  const put = (key: RecordKey): number => {
    const [offset, length] = codec.places[key];
    const value = codec[key](packet.bytes, at);
    sink.value(recordFields[key], value, at + offset, length);
    return value;
  };
  put('speed');
  if (!Number.isNaN(gbps)) sink.generated(fields.speed, gbps);
  put('time');
  sink.generated(fields.sentBytes, BigInt(put('txBytes') * packet.settings.get(txBytesUnitSetting)));
  put('queue');
  sink.generated(fields.queueBytes, BigInt(queueBytes));
}

/** The records come in travel order, whichever slots they are in. */
export function listStack(stack: Stack, isEcho: boolean, packet: Packet, sink: PartSink): void {
  if (stack.crossed < 0) return;
  sink.value(fields.count, stack.crossed, stack.countAt, stack.pathId < 0 ? COUNT_BYTES : 1);
  if (stack.pathId >= 0) sink.value(fields.pathId, stack.pathId, stack.countAt, COUNT_BYTES);
  if (isEcho) sink.generated(fields.echo);
  if (stack.isImpossible) sink.generated(fields.impossible);
  else if (stack.crossed > stack.held) sink.generated(fields.overwritten, stack.crossed - stack.held);
  for (let index = 0; index < stack.readable; index++) listRecord(stack, index, packet, sink);
}

export function describeStack(stack: Stack, packet: Packet): string {
  if (stack.crossed < 0) return '';
  const words = [`${stack.crossed} ${stack.crossed === 1 ? 'hop' : 'hops'}`];
  if (stack.isImpossible) words.push('too many for this layout');
  if (stack.pathId >= 0) words.push(`path 0x${stack.pathId.toString(16).padStart(3, '0')}`);
  const queues = Array.from({ length: stack.readable }, (_, index) => queueBytesOf(stack, index, packet));
  if (queues.length > 0) words.push(`queues ${queues.join('/')} bytes`);
  return words.join(', ');
}
