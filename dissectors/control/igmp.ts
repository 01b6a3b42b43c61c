import {
  bytes,
  flag,
  formatIpv4,
  ipv4Address,
  layout,
  protocol,
  readUint16,
  uint,
  valueField,
  type Header,
  type ValueNames,
} from '../core';
import { ChecksumStatus, checksumStatusNames, messageSum, statusOfSum } from '../ip/checksum';
import { ipProtocol } from '../tables';
import { recordTypeNames } from './icmp-names';
import {
  decodeTimeCode,
  describeRecords,
  listRecords,
  listSources,
  recordsEnd,
  type GroupFormat,
} from './multicast';

const Type = { query: 0x11, firstReport: 0x12, secondReport: 0x16, leave: 0x17, thirdReport: 0x22 } as const;
const typeNames: ValueNames = {
  0x11: 'Membership Query',
  0x12: 'Membership Report',
  0x16: 'Membership Report',
  0x17: 'Leave Group',
  0x22: 'Membership Report',
};
const BASIC_BYTES = 8;
const LONG_QUERY_BYTES = 12;

const group = ipv4Address('Group');
const sourceCount = uint(16, 'Sources');
const reservedByte = layout({ name: 'igmp', fields: { reserved: bytes(1, 'Reserved') } });
const basic = layout({ name: 'igmp', fields: { maddr: group } });
const longQuery = layout({
  name: 'igmp',
  fields: {
    maddr: group,
    s: flag('Suppress router-side processing', { skip: 4 }),
    qrv: uint(3, 'Robustness'),
    qqic: uint(8, 'Query interval code'),
    num_src: sourceCount,
  },
});
const report = layout({
  name: 'igmp',
  fields: { reserved: bytes(2, 'Reserved'), num_grp_recs: uint(16, 'Group records') },
});

const format: GroupFormat = {
  addressBytes: 4,
  formatAddress: formatIpv4,
  record: valueField('igmp.record', 'Group record', 'none'),
  recordHead: layout({
    name: 'igmp',
    fields: {
      record_type: uint(8, 'Type', { names: recordTypeNames }),
      aux_data_len: uint(8, 'Auxiliary data', { unit: 'words' }),
      num_src: sourceCount,
      maddr: group,
    },
  }),
  source: valueField('igmp.saddr', 'Source', 'ipv4'),
  auxiliary: valueField('igmp.aux_data', 'Auxiliary data', 'bytes'),
};

const fields = {
  version: valueField('igmp.version', 'Version', 'uint'),
  delay: valueField('igmp.max_resp', 'Longest response time', 'uint', {
    explain: (tenths) => `${tenths / 10} seconds`,
  }),
  status: valueField('igmp.checksum.status', 'Checksum status', 'uint', { names: checksumStatusNames }),
  bad: valueField('igmp.bad_checksum', 'Bad checksum', 'none', { severity: 'error' }),
};

type Message = Header & { type: number };

/** No field gives the version: a query's follows from its length and its response time (RFC 3376, section 7.1). */
function versionOf(h: Message, frame: Uint8Array): number | undefined {
  if (h.type === Type.query) return h.end - h.start >= LONG_QUERY_BYTES ? 3 : frame[h.start + 1] > 0 ? 2 : 1;
  if (h.type === Type.secondReport || h.type === Type.leave) return 2;
  return h.type === Type.firstReport ? 1 : h.type === Type.thirdReport ? 3 : undefined;
}

export const igmp = protocol({
  name: 'igmp',
  title: 'Internet Group Management Protocol',
  column: 'IGMP',
  spec: 'RFC 1112, RFC 2236, RFC 3376',
  on: [ipProtocol.claim(2)],
  fields: {
    type: uint(8, 'Type', { hex: 2, names: typeNames }),
    checksum: uint(16, 'Checksum', { hex: 4, skip: 8 }),
  },
  length(h, { bytes: frame }) {
    if (h.type === Type.thirdReport)
      return recordsEnd(format, frame, h.start + BASIC_BYTES, h.limit) - h.start;
    if (versionOf(h, frame) !== 3) return BASIC_BYTES;
    return LONG_QUERY_BYTES + (h.captured < LONG_QUERY_BYTES ? 0 : 4 * readUint16(frame, h.start + 10));
  },
  summary(h, { bytes: frame }) {
    const version = versionOf(h, frame);
    if (version === undefined) return `Type 0x${h.type.toString(16).padStart(2, '0')}`;
    const name = `${typeNames[h.type]} v${version}`;
    if (h.captured < BASIC_BYTES) return name;
    if (h.type === Type.thirdReport)
      return name + describeRecords(format, frame, h.start + BASIC_BYTES, h.limit);
    const address = formatIpv4(frame, h.start + 4);
    return `${name}, ${address === '0.0.0.0' ? 'general' : `group ${address}`}`;
  },
  parts: [reservedByte, basic, longQuery, report, format.recordHead],
  values: [...Object.values(fields), format.record, format.source, format.auxiliary],
  listParts(h, packet, sink) {
    const version = versionOf(h, packet.bytes);
    if (version === undefined) return;
    const verdict = statusOfSum(messageSum(packet, h));
    sink.generated(fields.status, verdict);
    if (verdict === ChecksumStatus.bad) sink.generated(fields.bad);
    sink.generated(fields.version, version);
    const code = packet.bytes[h.start + 1];
    if (version === 1 || h.type === Type.thirdReport) sink.add(reservedByte, h.start + 1);
    else sink.value(fields.delay, version === 3 ? decodeTimeCode(code, 8) : code, h.start + 1, 1);
    sink.add(version < 3 ? basic : h.type === Type.query ? longQuery : report, h.start + 4);
    if (h.type === Type.thirdReport) listRecords(format, packet, h.start + BASIC_BYTES, h.limit, sink);
    else if (version === 3)
      listSources(format.source, packet, h.start + 10, h.start + LONG_QUERY_BYTES, h.limit, sink);
  },
});
