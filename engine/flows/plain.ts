import { ECN_CONGESTION_EXPERIENCED } from '../../dissectors/ip/names';
import { tcp } from '../../dissectors/transport/tcp';
import { udp } from '../../dissectors/transport/udp';
import { KeyMap } from '../index/key-map';
import type { AnalyzerDefinition } from './analyzer';
import { Flag, Kind, withCode } from './events';
import type { Delivery, Flow } from './flow';

function plainDelivery(name: string, countsData: boolean): Delivery {
  return {
    transport: {
      name,
      title: name.toUpperCase(),
      sequenceName: 'Sequence number',
      gauges: [],
      describeEnds: (flow) => `Port ${flow.sourceId} → ${flow.destinationId}`,
      nackName: String,
      controlName: () => 'No data',
      operationName: String,
    },
    name: null,
    reliable: false,
    sequenced: false,
    goesBackN: false,
    countsData,
    hasMessages: false,
    fabric: false,
  };
}

const UDP = plainDelivery('udp', true);
/** Sequence numbers are not followed, so new data cannot be told from resent. */
const TCP = plainDelivery('tcp', false);

/** Lists the UDP and TCP traffic that no other analyzer takes, by addresses and ports. */
export const plainAnalyzer: AnalyzerDefinition = {
  analysedTransports: [],
  create({ packet, model }) {
    const datagram = packet.header(udp);
    const segment = packet.header(tcp);
    const { network } = packet;
    const flowIds = new KeyMap();

    const find = (delivery: Delivery, from: number, to: number, fromPort: number, toPort: number): number =>
      flowIds.get(from, to, (fromPort << 16) | toPort, delivery === TCP ? 1 : 0);

    function forwardFlow(delivery: Delivery, fromPort: number, toPort: number): Flow {
      const id = find(delivery, model.source, model.destination, fromPort, toPort);
      if (id !== 0) return model.flow(id);
      const flow = model.addFlow(delivery, model.source, model.destination);
      flow.sourceId = fromPort;
      flow.destinationId = toPort;
      flowIds.set(
        model.source,
        model.destination,
        (fromPort << 16) | toPort,
        delivery === TCP ? 1 : 0,
        flow.id,
      );
      return flow;
    }

    function onData(delivery: Delivery, fromPort: number, toPort: number, payloadBytes: number): void {
      const marked = network.ecn === ECN_CONGESTION_EXPERIENCED ? Flag.marked : 0;
      const flow = forwardFlow(delivery, fromPort, toPort);
      model.recordDatagram(flow, Kind.data | marked | withCode(network.dscp), fromPort, payloadBytes);
    }

    function onSegment(): void {
      const { srcport, dstport } = segment;
      const payloadBytes = segment.end - segment.start - segment.hdr_len;
      if (payloadBytes > 0) return onData(TCP, srcport, dstport, payloadBytes);
      const answered = segment.ack ? find(TCP, model.destination, model.source, dstport, srcport) : 0;
      if (answered !== 0) model.record(model.flow(answered), Kind.ack, srcport);
      else model.record(forwardFlow(TCP, srcport, dstport), Kind.control, srcport);
    }

    return {
      onPacket() {
        if (segment.present && segment.start > network.start) onSegment();
        else if (datagram.present && datagram.start > network.start) {
          const payloadBytes = Math.min(datagram.end, network.end) - datagram.start - udp.fixedBytes;
          onData(UDP, datagram.srcport, datagram.dstport, Math.max(0, payloadBytes));
        } else return false;
        return true;
      },
    };
  },
};
