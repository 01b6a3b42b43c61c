import type { Figures } from '../figures/figures';
import { finiteOrNull } from '../figures/numbers';
import { Delay, DELAY_KINDS } from './delays';
import { FrameHops } from './frame-hops';
import { nodeValue } from './labels';
import type { HopRecord } from './types';

function recordAt(at: FrameHops): HopRecord {
  const { frame, traceRow, hopRow, port, hop } = at;
  const { traces, hops } = at.store;
  const { samples, labels } = at.hopFigures;
  const kind = hops.delayKind(hopRow);
  const queue = finiteOrNull(hops.queue.get(hopRow));
  return {
    frame,
    time_ns: finiteOrNull(samples.timeOf(traceRow)),
    flow: samples.owners.flow(traceRow) || null,
    format: at.format.name,
    kind: traces.kind(traceRow),
    path: traces.path.get(traceRow) || null,
    position: at.position,
    port_id: port?.id ?? null,
    node: nodeValue(port?.node ?? null),
    node_name: port ? labels.node(port) : '',
    ingress_port: finiteOrNull(hop.ingressPort),
    egress_port: finiteOrNull(hop.egressPort),
    queue_id: finiteOrNull(hop.queueId),
    queue,
    queue_unit: queue === null ? null : at.trace.queueUnit,
    delay_ns: kind > Delay.raw ? hops.delay.get(hopRow) : null,
    delay_kind: DELAY_KINDS[kind],
    delay_raw: kind === Delay.raw ? hops.delay.get(hopRow) : null,
    link_delay_ns: finiteOrNull(at.linkNs),
    utilisation: finiteOrNull(hops.utilisation.get(hopRow)),
    load_level: finiteOrNull(hops.load.get(hopRow)),
    dropped: hops.dropped(hopRow),
    repeated: samples.counted[traceRow] === 0,
  };
}

/** Every hop record, in file order and then in travel order. */
export function* hopRecords(figures: Figures): Generator<HopRecord> {
  if (!figures.capture.telemetry) return;
  const at = new FrameHops(figures);
  const { traces } = at.store;
  for (let row = 1; row <= traces.count; row = at.endTrace)
    yield* at
      .moveTo(traces.frame.get(row))
      .mapTraces(() => at.mapHops(() => recordAt(at)))
      .flat();
}
