import { expect, test } from 'vitest';
import { decoderFor, expectRobust } from '../../../testing/fabric-telemetry';
import { ipv4Packet, overEthernet, prefixed, udpDatagram } from '../../../testing/literal-frames';
import { Missing } from '../../core';

const inner = ipv4Packet(17, udpDatagram(9000, 'abcd'));
const compact = overEthernet(0x9900, '2a85 0800', inner);
const wide = overEthernet(0x9901, '2468 20040000 0800', inner);
const read = decoderFor({ settings: ['csig.wide_ethertype:0x9901'] });
const readDraft = decoderFor({ settings: ['csig.wide_ethertype:0x9901', 'csig.locator_form:draft'] });

test('a compact tag gives a bottleneck and no hops', () => {
  const { fields, traces, summary } = read(compact);
  expect(fields).toMatchObject(prefixed('csig', { type: 1, value: 21, locator: 2, d: 1, etype: '0x0800' }));
  expect(traces).toMatchObject([
    {
      count: 0,
      signal: 'Available share of capacity',
      lowerIsWorse: true,
      bucket: 21,
      locator: 2,
      missing: Missing.end,
    },
  ]);
  expect(summary.protocol).toBe('UDP');
});

test('a wide tag is read only under an EtherType that the user gives', () => {
  expect(read(wide).traces).toMatchObject([
    { signal: 'Delay in one hop', lowerIsWorse: false, bucket: 1024, locator: 0x1234, missing: 0 },
  ]);
  expect(read(wide).fields).toMatchObject({ 'csig.d': '0', 'udp.dstport': '9000' });
  expect(decoderFor()(wide).traces).toEqual([]);
});

test('the draft’s locator has one more bit, and no D', () => {
  expect([compact, wide].map((frame) => readDraft(frame).traces[0].locator)).toEqual([5, 0x2468]);
  expect(readDraft(compact).fields['csig.d']).toBeUndefined();
});

test('a tag may follow a VLAN’s, and Decode As gives the compact one', () => {
  const { fields } = decoderFor({ decodeAs: ['ethertype==0x88b5,csig'] })(
    overEthernet(0x8100, '0064 88b5 e002 0800', inner),
  );
  expect(fields).toMatchObject({
    'vlan.id': '100',
    'csig.type': '7',
    'csig.locator': '1',
    'udp.dstport': '9000',
  });
});

test('tags survive cut and changed bytes', () => {
  for (const frame of [compact, wide]) expectRobust(read, frame);
});
