import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inspect, tabulate } from '../../../testing/in-process';
import { nodesIn, tracesIn } from '../../../testing/inserted-literals';
import { decode } from '../../../testing/literal-frames';
import { capturePath, capturesIn, describeWith } from '../../../testing/outside';
import { faultsWhenCut } from '../../../testing/cut-frames';

/** The frames of a little-endian pcap file. */
function framesOf(name) {
  const file = readFileSync(capturePath('telemetry', `${name}.pcap`));
  const frames = [];
  for (let at = 24; at < file.length; at += 16 + frames.at(-1).length)
    frames.push(Uint8Array.from(file.subarray(at + 16, at + 16 + file.readUInt32LE(at + 8))));
  return frames;
}

const RENAMED = [
  [/^probe\.hop/, (name) => (name.includes('hop.') ? 'ifa.hop' : 'ifa.probe.hop')],
  [/^probe\./, () => 'ifa.probe.'],
  [/^report\./, () => 'int.report.'],
];

const NAMES = {
  'int.hop.hop_latency': 'int.hop.latency',
  'int.hop.switch_id': 'int.hop.node_id',
  'int.hop.count': 'int.hop_count',
  'int.tail.protocol': 'int.tail.proto',
  'int.tail.dst_port': 'int.tail.port',
  'report.md.hop_latency': 'int.report.md.latency',
  'report.dqfi': 'int.report.flags',
  'report.rep_md_bits': 'int.report.md_bits',
  'report.v1_length': 'int.report.length',
  'report.d': 'int.report.dropped',
  'report.q': 'int.report.congested',
  'report.f': 'int.report.tracked',
  'ip.dscp': 'ip.dsfield.dscp',
  'ifa.udp.length': 'udp.length',
};

const WORKED_OUT = {
  'int.present': ({ fields }) => Number('int' in fields),
  'ifa.present': ({ fields }) => Number('ifa' in fields),
  'report.well_formed': ({ fields }) => Number(!('_ws.malformed' in fields)),
  'int.shim.last16': ({ fields }) =>
    fields['int.shim.port'] ?? fields['int.shim.proto'] ?? fields['int.shim.dscp'] << 2,
  'inner.ip.dscp': ({ fields }) => fields['ip.dsfield.dscp'].split(',')[1],
  'ifa.payload_offset': ({ node }) => node('ifa.metadata').start + node('ifa.metadata').length,
  'path.switch_id': (_, bytes) => nodesIn(bytes)[0].join(),
  payload: ({ node }) => Buffer.from(node('data.data').value).toString(),
};

function valueOf(name, bytes) {
  const decoded = decode(bytes);
  if (name in WORKED_OUT) return String(WORKED_OUT[name](decoded, bytes));
  const [pattern, rename] = RENAMED.find(([start]) => start.test(name)) ?? [];
  return decoded.fields[NAMES[name] ?? (pattern ? name.replace(pattern, rename(name)) : name)] ?? 'absent';
}

const asNumbers = (text) => text.replace(/0x[\da-f]+/g, (digits) => String(BigInt(digits)));

describeWith(['captures'], 'the reference captures of INT and IFA, with no setting', () => {
  const names = capturesIn('telemetry', /^(brcm|constructed-int|ifa|int).*\.pcap$/).map((name) =>
    name.slice(0, -5),
  );

  test.each(names)('%s has every expected value', (name) => {
    const frames = framesOf(name);
    const rows = tabulate(readFileSync(capturePath('telemetry', `${name}.expected.tsv`), 'utf8')).slice(1);
    const lines = (read) => rows.map((row) => `${row[0]} ${row[1]} ${asNumbers(read(row))}`);
    expect(rows.length).toBeGreaterThan(0);
    expect(lines(([frame, field]) => valueOf(field, frames[frame - 1]))).toEqual(lines((row) => row[2]));
  });

  test.each(names.filter((name) => !name.includes('nonconforming')))(
    '%s has no fault, whole or cut',
    (name) => {
      const { frames } = inspect(capturePath('telemetry', `${name}.pcap`), 'udp.check_checksum:true');
      expect(frames.map(({ row }) => JSON.stringify(row)).join()).not.toMatch(/Malformed|Cut /);
      const bytes = framesOf(name).at(-1);
      // Until its last word is captured, the three-hop stack of 0.4 is past the end of its own datagram.
      if (name.startsWith('int04')) return;
      // A stack counts as TCP's payload until enough of it is captured to recognise it.
      expect(
        faultsWhenCut({ bytes }).filter((fault) => !/^at 1[01]\d bytes: tcp.(len|nxtseq)/.test(fault)),
      ).toEqual([]);
    },
  );

  test('a report adds its node to the stack’s hops', () => {
    const bytes = framesOf('constructed-int21')[3];
    expect(tracesIn(bytes, { settings: ['int.time_unit:ns'] })).toMatchObject([
      {
        kind: 'report',
        missing: 0,
        subjectStart: 74,
        subjectEnd: 206,
        hops: [
          { node: 1, ingressSeconds: 1, ingressNs: 5000, egressNs: 5500, residenceNs: 500 },
          { node: 2, ingressPort: 21, egressPort: 22, residenceNs: 1000, queueId: 3, queueDepth: 80 },
          { node: 3, ingressPort: 31, egressPort: 32, residenceNs: 1500, queueDepth: 120 },
        ],
      },
    ]);
    expect(decode(bytes).summary.info).toBe(
      'Report 2.0 Seq=9, 3 hops: 1 → 2 → 3, about 192.0.2.1 → 192.0.2.2',
    );
  });

  test('the nonconforming report says what is wrong, and gives no hops', () => {
    const [bytes] = framesOf('int-report-nonconforming');
    expect(tracesIn(bytes)).toMatchObject([{ hops: [], problem: expect.stringContaining('layout of 2.0') }]);
    expect(decode(bytes).summary.info).toContain('under 4 words');
  });

  test('version 0.4 starts at its last record', () => {
    const [bytes] = framesOf('int04-gpe-3hops');
    const [{ hops }] = tracesIn(bytes);
    expect(hops[0]).toMatchObject({
      node: 0x8feed,
      ingressPort: 8,
      residenceNs: 273,
      ingressNs: 0x1111111,
      egressPort: 9,
    });
    expect(decode(bytes).fields).not.toHaveProperty('eth.trailer');
  });

  test('Trident 3’s clone has its hops oldest first, without the added second', () => {
    expect(tracesIn(framesOf('ifa2-td3-two-hops')[1])).toMatchObject([
      {
        kind: 'clone',
        hops: [
          { node: 0xddddd, ingressPort: 91, egressPort: 95, residenceNs: 668, egressNs: 9934332 + 668 },
          { node: 0xccccc, residenceNs: 698, hopLimit: 10 },
        ],
      },
    ]);
  });

  test('a clone has the payload of its original, and a stale checksum is not bad', () => {
    for (const name of ['ifa2-td3-l3', 'ifa2-td3-vxlan']) {
      const [original, clone] = framesOf(name).slice(-2);
      expect(decode(clone).fields['data.data']).toBe(decode(original).fields['data.data']);
    }
    const verdictOf = (name) =>
      inspect(capturePath('telemetry', `${name}.pcap`), 'udp.check_checksum:true').fields(
        'udp.checksum.status',
      );
    expect(verdictOf('int21-mx').slice(0, 2).flat()).toEqual(['2', '2']);
    expect(verdictOf('ifa2-td3-l3').flat()).toEqual(['1', '1', '2']);
    expect(verdictOf('constructed-int21')[0]).toEqual(['1']);
  });
});
