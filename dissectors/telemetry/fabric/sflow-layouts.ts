/** The fixed parts of sFlow's samples and records, under Wireshark's names where it has them. */
import { flag, layout, uint, uint64, type Layout } from '../../core';
import type { FieldOptions, FieldSpec } from '../../core/field';
import {
  counterRecordNames,
  discardReasons,
  FlowRecord,
  flowRecordNames,
  headerProtocolNames,
  InterfaceFormat,
  sampleNames,
} from './sflow-codes';

export const word = (title: string, options?: FieldOptions): FieldSpec<'uint'> => uint(32, title, options);

function tag(title: string, options: FieldOptions, lengthName: string): Layout {
  return layout({
    name: 'sflow',
    fields: {
      enterprise: uint(20, 'Enterprise'),
      format: uint(12, title, { ...options, when: { enterprise: 0 }, keepsRoom: true }),
      own: uint(12, 'The enterprise’s own format', {
        as: 'enterprise.format',
        at: 'format',
        unless: { enterprise: 0 },
        keepsRoom: true,
      }),
      length: word('Length', { name: `sflow_5.${lengthName}`, unit: 'bytes' }),
    },
  });
}

export const sampleTag = tag(
  'Sample type',
  { name: 'sflow_245.sampletype', names: sampleNames },
  'sample_length',
);
export const flowTag = tag(
  'Format',
  { name: 'sflow_245.flow_record_format', names: flowRecordNames },
  'flow_data_length',
);
export const counterTag = tag(
  'Format',
  { name: 'sflow_245.counters_record_format', names: counterRecordNames },
  'flow_data_length',
);

const sequence = { sequence_number: word('Sequence number') };
const expandedSource = { source_id_type: word('Source type'), source_id_index: word('Source index') };
const sampling = {
  sampling_rate: word('Sampling rate, one packet in'),
  sample_pool: word('Sample pool', { unit: 'packets' }),
  dropped_packets: word('Samples that the agent dropped'),
};
const formatNames = { 0: 'One interface', 1: 'Discarded', 2: 'Several interfaces' };

/** An output interface's value is a reason where the packet was discarded. */
function outputValue(bits: number): Record<'output_interface_value' | 'reason', FieldSpec<'uint'>> {
  return {
    output_interface_value: uint(bits, 'Output interface value'),
    reason: uint(bits, 'Reason', {
      name: 'sflow.discard.reason',
      names: discardReasons,
      at: 'output_interface_value',
      when: { format: InterfaceFormat.discarded },
    }),
  };
}

const flowSample = layout({
  name: 'sflow.flow_sample',
  fields: {
    ...sequence,
    source_id_class: uint(8, 'Source type'),
    index: uint(24, 'Source index'),
    ...sampling,
    input_interface: word('Input interface'),
    output_interface: word('Output interface', { hex: 8 }),
    format: uint(2, 'Output interface format', {
      as: 'output_interface_format',
      at: 'output_interface',
      names: formatNames,
    }),
    ...outputValue(30),
    flow_record: word('Records'),
  },
});

const expandedFlowSample = layout({
  name: 'sflow.flow_sample',
  fields: {
    ...sequence,
    ...expandedSource,
    ...sampling,
    input_interface_format: word('Input interface format'),
    input_interface_value: word('Input interface value'),
    format: word('Output interface format', { as: 'output_interface.format', names: formatNames }),
    ...outputValue(32),
    flow_record: word('Records'),
  },
});

const discardSample = layout({
  name: 'sflow.discard',
  fields: {
    ...sequence,
    ...expandedSource,
    drops: word('Notices that the agent dropped'),
    input_interface: word('Input interface'),
    output_interface: word('Output interface'),
    reason: word('Reason', { names: discardReasons }),
    records: word('Records'),
  },
});

const countersSample = layout({
  name: 'sflow.counters_sample',
  fields: {
    ...sequence,
    source_id_type: uint(8, 'Source type'),
    source_id_index: uint(24, 'Source index'),
    counters_records: word('Records'),
  },
});

const expandedCountersSample = layout({
  name: 'sflow.counters_sample',
  fields: { ...sequence, ...expandedSource, counters_records: word('Records') },
});

export const packetHeader = layout({
  name: 'sflow_245.header',
  fields: {
    protocol: word('Header protocol', { name: 'sflow_245.header_protocol', names: headerProtocolNames }),
    frame_length: word('Frame length', { unit: 'bytes' }),
    payload_stripped: word('Stripped', { unit: 'bytes' }),
    sampled_header_length: word('Sampled header length', { unit: 'bytes' }),
  },
});

export const routerMasks = layout({
  name: 'sflow_245.nexthop',
  fields: { src_mask: word('Source prefix length'), dst_mask: word('Destination prefix length') },
});

export const gatewaySystems = layout({
  name: 'sflow_245',
  fields: { as: word('Router’s AS'), srcAS: word('Source’s AS'), peerAS: word('Peer’s AS') },
});

const words = (titles: Readonly<Record<string, string>>): Record<string, FieldSpec<'uint'>> =>
  Object.fromEntries(Object.entries(titles).map(([key, title]) => [key, word(title)]));

export const flowRecords: Readonly<Record<number, Layout | undefined>> = {
  [FlowRecord.switch]: layout({
    name: 'sflow_245',
    fields: {
      vlanIn: word('Incoming VLAN', { as: 'vlan.in' }),
      priorityIn: word('Incoming priority', { as: 'pri.in' }),
      vlanOut: word('Outgoing VLAN', { as: 'vlan.out' }),
      priorityOut: word('Outgoing priority', { as: 'pri.out' }),
    },
  }),
  [FlowRecord.egressQueue]: layout({ name: 'sflow', fields: { egress_queue: word('Egress queue') } }),
  [FlowRecord.transitDelay]: layout({
    name: 'sflow',
    fields: { transit_delay: word('Transit delay', { unit: 'ns' }) },
  }),
  [FlowRecord.queueDepth]: layout({
    name: 'sflow',
    fields: { queue_depth: word('Queue depth', { unit: 'bytes' }) },
  }),
};

export const counterRecords: Readonly<Record<number, Layout | undefined>> = {
  1: layout({
    name: 'sflow_245',
    fields: {
      ...words({ ifindex: 'Interface index', iftype: 'Interface type' }),
      ifspeed: uint64('Speed', { unit: 'b/s' }),
      ifdirection: word('Direction', { names: { 1: 'Full duplex', 2: 'Half duplex', 3: 'In', 4: 'Out' } }),
      ifoper_status: flag('Operationally up', { skip: 30 }),
      ifadmin_status: flag('Administratively up'),
      ifinoct: uint64('Bytes in'),
      ...words({
        ifinpkt: 'Unicast packets in',
        ifinmcast: 'Multicast packets in',
        ifinbcast: 'Broadcast packets in',
        ifindisc: 'Discards in',
        ifinerr: 'Errors in',
        ifinunk: 'Packets of unknown protocols in',
      }),
      ifoutoct: uint64('Bytes out'),
      ...words({
        ifoutpkt: 'Unicast packets out',
        ifoutmcast: 'Multicast packets out',
        ifoutbcast: 'Broadcast packets out',
        ifoutdisc: 'Discards out',
        ifouterr: 'Errors out',
        ifpromisc: 'Promiscuous mode',
      }),
    },
  }),
  2: layout({
    name: 'sflow_245',
    fields: words({
      dot3StatsAlignmentErrors: 'Alignment errors',
      dot3StatsFCSErrors: 'FCS errors',
      dot3StatsSingleCollisionFrames: 'Frames with one collision',
      dot3StatsMultipleCollisionFrames: 'Frames with several collisions',
      dot3StatsSQETestErrors: 'SQE test errors',
      dot3StatsDeferredTransmissions: 'Deferred transmissions',
      dot3StatsLateCollisions: 'Late collisions',
      dot3StatsExcessiveCollisions: 'Excessive collisions',
      dot3StatsInternalMacTransmitErrors: 'Internal transmit errors',
      dot3StatsCarrierSenseErrors: 'Carrier sense errors',
      dot3StatsFrameTooLongs: 'Frames too long',
      dot3StatsInternalMacReceiveErrors: 'Internal receive errors',
      dot3StatsSymbolErrors: 'Symbol errors',
    }),
  }),
};

/** By sample type. Each ends in its number of records. */
export const sampleLayouts: Readonly<Record<number, Layout | undefined>> = {
  1: flowSample,
  2: countersSample,
  3: expandedFlowSample,
  4: expandedCountersSample,
  5: discardSample,
};

export const sflowParts: readonly Layout[] = [
  sampleTag,
  flowTag,
  counterTag,
  packetHeader,
  routerMasks,
  gatewaySystems,
  ...[sampleLayouts, flowRecords, counterRecords].flatMap((layouts) => Object.values(layouts) as Layout[]),
];
