import { expect, test } from 'vitest';
import { decode, overIpv4, prefixed } from '../../testing/literal-frames';

const segment = (offsetAndFlags, ...rest) =>
  decode(overIpv4(6, '0050 c000 fffffffe 80000000', offsetAndFlags, 'ffff 1234 0000', ...rest));

test('sequence numbers are unsigned, and flags are named', () => {
  const { fields, summary } = segment('50d2', 'aabbcc');
  expect(fields).toMatchObject(
    prefixed('tcp', {
      port: '80,49152',
      flags: '0x00d2',
      'flags.syn': 1,
      'flags.cwr': 1,
      'flags.fin': 0,
      len: 3,
    }),
  );
  expect(summary.info).toBe('80 → 49152 [SYN, ACK, ECE, CWR] Seq=4294967294 Ack=2147483648 Win=65535 Len=3');
});

test('options give their bytes and their values, each SACK block included', () => {
  const { fields, labels } = segment(
    'c010',
    '020405b4 01 030307 0101 0512 00000001 00000002 00000003 00000004',
  );
  expect(fields).toMatchObject(
    prefixed('tcp.options', {
      mss: '020405b4',
      mss_val: 1460,
      'wscale.shift': 7,
      sack_le_raw: '1,3',
      sack_re_raw: '2,4',
    }),
  );
  expect(labels).toContain('Maximum segment size');
});

test('an option cannot reach past the header', () => {
  const { fields } = segment('6010', '080a0000', 'aabbccddeeff');
  expect([fields['tcp.options.timestamp.tsval'], fields['data.len']]).toEqual([undefined, '6']);
});

test('a header length below 20 is malformed', () => {
  expect(segment('4010').summary.info).toContain('Malformed');
});

test.each([
  ['2202 0101', { 'tfo.request': 1 }, 'TFO=R'],
  ['fe08 f989 01020304', { 'tfo.cookie': '01020304', 'experimental.exid': '0xf989' }, 'TFO=C'],
  [`1312 ${'ab'.repeat(16)} 0101`, { 'md5.digest': 'ab'.repeat(16) }, 'MD5'],
  ['1d08 0102 aabbccdd', { 'ao.keyid': 1, 'ao.rnextkeyid': 2, 'ao.mac': 'aabbccdd' }, 'AO'],
  ['ae08 000001 000002', { 'acc_ecn.ee1b': 1, 'acc_ecn.eceb': 2 }, 'EE1B=1 ECEB=2'],
  ['1e0c 0181 0000000000000007', { 'mptcp.subtype': 0, 'mptcp.version': 1, 'mptcp.sendkey': 7 }, 'MPTCP'],
])('the option %s is decoded and named', (option, values, word) => {
  const { fields, summary } = segment(
    `${(5 + option.replaceAll(' ', '').length / 8).toString(16)}002`,
    option,
  );
  expect(fields).toMatchObject(prefixed('tcp.options', values));
  expect(summary.info.split('Len=0 ')[1]).toBe(word);
});

test('the checksum is verified on request', () => {
  // 0a00+0001+0a00+0002+0006+0014 + 0050+c000+5002 = 1246f, which folds to 2470.
  const status = (sum, ...settings) =>
    decode(overIpv4(6, '0050 c000 00000000 00000000 5002 0000', sum, '0000'), { settings }).fields[
      'tcp.checksum.status'
    ];
  const on = 'tcp.check_checksum:true';
  expect([status('db8f', on), status('db90', on), status('db90')]).toEqual(['1', '0', '2']);
});
