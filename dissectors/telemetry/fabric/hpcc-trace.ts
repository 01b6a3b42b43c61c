import { Missing, type Packet, type TraceFormat, type TraceKind, type Traces } from '../../core';
import { IMPOSSIBLE_COUNT } from './hpcc-fields';
import { gbpsOf, RECORD_BYTES, TIME_STEPS, TX_BYTES_STEPS, type Stack } from './hpcc-records';
import {
  clocksAgreeSetting,
  hpccSettings,
  queueUnitSetting,
  timeUnitSetting,
  txBytesUnitSetting,
} from './hpcc-settings';

export const hpccFormat: TraceFormat = { name: 'hpcc', title: 'HPCC', settings: hpccSettings };

const EMPTY_SLOTS =
  'Zeros follow the records, as if the header had five slots. If it has, set hpcc.layout to paper-five.';

/** A header that no switch has written to gives no trace. */
export function addTrace(records: Stack, kind: TraceKind, packet: Packet, traces: Traces): void {
  if (records.crossed <= 0) return;
  const trace = traces.add(hpccFormat, kind);
  const { bytes, settings } = packet;
  const timeUnit = settings.get(timeUnitSetting);
  const txBytesUnit = settings.get(txBytesUnitSetting);
  const queueUnit = settings.get(queueUnitSetting);
  if (records.pathId >= 0) trace.pathId = records.pathId;
  trace.queueUnit = 'bytes';
  trace.clocksAgree = settings.get(clocksAgreeSetting);
  trace.timeWrapNs = TIME_STEPS * timeUnit;
  trace.txBytesWrap = TX_BYTES_STEPS * txBytesUnit;
  if (records.hasEmptySlots) trace.problem = EMPTY_SLOTS;
  if (records.isImpossible) trace.problem = IMPOSSIBLE_COUNT;
  else if (records.crossed > records.held) trace.missing |= Missing.start;
  if (records.readable < records.held) trace.missing |= Missing.end;
  const { codec } = records;
  for (let index = 0; index < records.readable; index++) {
    const hop = trace.addHop();
    const at = (hop.start = records.recordAt(index));
    hop.length = RECORD_BYTES;
    hop.linkBps = gbpsOf(codec.speed(bytes, at), packet) * 1e9;
    hop.rawTime = codec.time(bytes, at);
    hop.egressNs = hop.rawTime * timeUnit;
    hop.timeStepNs = Math.max(1, timeUnit);
    hop.txBytes = codec.txBytes(bytes, at) * txBytesUnit;
    hop.queueDepth = codec.queue(bytes, at) * queueUnit;
  }
}
