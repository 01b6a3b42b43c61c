import { describe, expect, test } from 'vitest';
import { pcapOf } from '../testing/capture-files';
import { faultsWhenCut, from } from '../testing/cut-frames';
import { inspect } from '../testing/in-process';
import { bytesOf, overIpv4, overIpv6 } from '../testing/literal-frames';
import { networkFrames } from '../testing/network-literals';
import { describeWith } from '../testing/outside';
import { referenceSeeds } from '../testing/reference-seeds';
import { carriers, uetPackets } from '../testing/uet-literals';

describe('a packet cut by the snapshot length', () => {
  const segment = '0050 c000 00000001 00000002 8012 ffff 0000 0000 020405b4 01030307 04020000 abcd';
  const extensions =
    '2b00 010400000000  2c02 0400 00000000 fd000000000000000000000000000009  3300 0000 00000001';
  const frames = {
    ...Object.fromEntries(
      Object.entries(uetPackets).map(([name, uet]) => [name, carriers['UDP over IPv4'].frame(uet)]),
    ),
    ...Object.fromEntries(
      Object.entries(carriers).map(([name, { frameWithCrc }]) => [name, frameWithCrc(uetPackets.write)]),
    ),
    ...networkFrames,
    'TCP with options': overIpv4(6, segment),
    'IPv6 extension headers': overIpv6(0, extensions, '0602 0000 00000001 00000001 aabbccdd', segment),
  };

  test.each(Object.keys(frames))('is never malformed, and shows only true values: %s', (name) => {
    expect(faultsWhenCut({ bytes: frames[name] })).toEqual([]);
  });
});

describeWith(['captures'], 'a reference packet cut by the snapshot length', () => {
  test('is never malformed, and shows only true values', () => {
    const faults = referenceSeeds().flatMap((seed) =>
      faultsWhenCut(seed)
        .slice(0, 1)
        .map((fault) => `${seed.name} ${fault}`),
    );
    expect(faults).toEqual([]);
  });
});

describe('a packet trimmed by a switch', () => {
  const PDS_BYTES_KEPT = 16;

  /** The DSCP becomes 11. Some switches correct the IP length and some leave it. */
  function trim(whole, length, ipAt, correctsLength) {
    const stub = whole.slice(0, length);
    const view = new DataView(stub.buffer, ipAt);
    const isIpv4 = view.getUint8(0) >> 4 === 4;
    view.setUint16(0, isIpv4 ? 0x452e : 0x62e0);
    if (correctsLength) view.setUint16(isIpv4 ? 2 : 4, length - ipAt - (isIpv4 ? 0 : 40));
    return stub;
  }

  const trimmable = ['write', 'writeWithCcState', 'smallSend', 'mediumSend', 'rendezvous', 'compareAndSwap'];
  const others = ['readData', 'rudiWrite', 'rudiResponse', 'datagram', 'ackWithData', 'encrypted'];
  const cases = Object.keys(carriers).flatMap((name) => [
    [name, 'corrected'],
    [name, 'stale'],
  ]);

  test.each(cases)('is never malformed and has no bad CRC: %s, IP length %s', (name, ipLength) => {
    const { frameWithCrc, ipAt, uetAt } = carriers[name];
    const stubs = [...trimmable, ...others].flatMap((kind) => {
      const whole = frameWithCrc(bytesOf(uetPackets[kind]));
      return from(uetAt + PDS_BYTES_KEPT, whole.length - 4).map((length) => ({
        name: `${kind} at ${length - uetAt}`,
        bytes: trim(whole, length, ipAt, ipLength === 'corrected'),
      }));
    });
    const { fields } = inspect(
      pcapOf([frameWithCrc(uetPackets.nack), frameWithCrc(uetPackets.write), ...stubs]),
    );
    const rows = fields('uet', '_ws.malformed', 'uet.crc_bad').slice(2);
    expect(stubs.filter((_, i) => rows[i].join('') !== 'uet').map((stub) => stub.name)).toEqual([]);
  });
});
