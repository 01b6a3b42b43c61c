import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { scratchFolder } from '../../testing/command';
import { fieldFlags, inspect, tabulate } from '../../testing/in-process';
import { decode, overIpv4, prefixed, udpDatagram } from '../../testing/literal-frames';
import { capturePath, capturesIn, describeWith, tshark } from '../../testing/outside';
import { baseTransportHeader } from './bth';

const roce = (...payload) => decode(overIpv4(17, udpDatagram(4791, ...payload)));

test('a ConnectX-4’s congestion notification', () => {
  const { fields, summary } = roce('81 00 ffff 40 000118 00 000000', '00'.repeat(16), '82fd002a');
  expect(fields).toMatchObject(
    prefixed('infiniband.bth', { opcode: 129, fecn: 0, becn: 1, destqp: '0x000118' }),
  );
  expect(summary).toMatchObject({ protocol: 'RoCEv2', info: 'CNP QP=0x000118 PSN=0 [BECN]' });
});

test.each([
  ['11', 'RC Acknowledge'],
  ['2a', 'UC RDMA Write Only'],
  ['64', 'UD Send Only'],
  ['ac', 'XRC RDMA Read Request'],
  ['2c', 'Unknown opcode 0x2c'],
  ['c6', 'Vendor opcode 0xc6'],
])('opcode 0x%s is %s', (opcode, name) => {
  expect(roce(opcode, '40 ffff 00 870408 00 d40a55').summary.info).toBe(`${name} QP=0x870408 PSN=13896277`);
});

test('the source port 4791 is only entropy', () => {
  expect(decode(overIpv4(17, '12b7 2328 0014 0000 11 40 ffff 00 870408 00 d40a55')).summary.protocol).toBe(
    'UDP',
  );
});

describeWith(['captures', 'tshark'], 'the reference captures of RoCE', () => {
  const folder = scratchFolder();
  afterAll(folder.remove);

  test('are RoCE from source ports for which tshark takes them to be DNS, BFD or VXLAN', () => {
    const { frames } = inspect(capturePath('field-cases/entropy-source-port.pcap'));
    expect(frames.map(({ row }) => row.protocol)).toEqual(Array(4).fill('RoCEv2'));
  });

  test('have the base transport headers that tshark finds', () => {
    const joined = join(folder.path, 'joined.pcapng');
    const paths = ['rdma', 'soft-roce', 'field-cases'].flatMap((parent) =>
      capturesIn(parent)
        .filter((name) => !/^(snaplen-understated|entropy-source-port)/.test(name))
        .map((name) => capturePath(parent, name)),
    );
    execFileSync('mergecap', ['-a', '-s', '200', '-w', joined, ...paths]);
    const names = baseTransportHeader.fields
      .map(({ name }) => name)
      .filter((name) => !/ecn$|\.reserved$/.test(name));
    const flags = [
      '--disable-protocol',
      'tftp',
      '-E',
      'occurrence=f',
      '-Y',
      'infiniband.bth && udp.dstport == 4791 && !gre',
    ];
    const theirs = tabulate(tshark('-r', joined, ...flags, ...fieldFlags(['frame.number', ...names])));
    const ours = inspect(joined)
      .fields('frame.number', ...names)
      .filter((cells) => cells[1]);
    expect(theirs.length).toBeGreaterThan(1000);
    expect(ours).toEqual(theirs);
  }, 60_000);
});
