import { expect, test } from 'vitest';
import { bytesOf, decode, ipv4Packet, overEthernet, overIpv4, prefixed } from '../../testing/literal-frames';

test('addresses are read with their group and local bits', () => {
  const { fields, summary } = decode(bytesOf('01005e000001 02000000000a 88b5 00'));
  expect(fields).toMatchObject(
    prefixed('eth', { addr: '01:00:5e:00:00:01,02:00:00:00:00:0a', ig: '1,0', lg: '0,1', type: '0x88b5' }),
  );
  expect(summary).toMatchObject({ source: '02:00:00:00:00:0a', info: 'EtherType 0x88b5' });
});

test('a value up to 1500 is a length, not a type', () => {
  const { fields } = decode(overEthernet(1500, '424203'));
  expect([fields['eth.len'], fields['eth.type']]).toEqual(['1500', undefined]);
});

test('zeros up to 60 bytes are padding, and what follows is a trailer', () => {
  const { fields } = decode(bytesOf(overIpv4(59), '00'.repeat(26), 'cafe'));
  expect(fields).toMatchObject(prefixed('eth', { padding: '00'.repeat(26), trailer: 'cafe' }));
});

test('a trailer that starts before byte 60 stays in one piece', () => {
  const { fields } = decode(bytesOf(overIpv4(59), 'ab'.repeat(30)), { settings: ['eth.fcs:never'] });
  expect([fields['eth.padding'], fields['eth.trailer']]).toEqual([undefined, 'ab'.repeat(30)]);
});

test('stacked tags are each kept', () => {
  expect(decode(overEthernet(0x88a8, '00c8 8100 b064 8100 0fff 0800', ipv4Packet(59))).fields).toMatchObject({
    'ieee8021ad.id': '200',
    ...prefixed('vlan', { priority: '5,0', dei: '1,0', id: '100,4095', etype: '0x8100,0x0800' }),
    'ip.src': '10.0.0.1',
  });
});

test('endless tags stop at the limit on layers', () => {
  const { tree, labels } = decode(overEthernet(0x8100, '0001 8100'.repeat(500)));
  expect(tree.filter(({ field }) => field.name === 'vlan')).toHaveLength(63);
  expect(labels.at(-1)).toBe('[Malformed packet: more than 64 layers]');
});
