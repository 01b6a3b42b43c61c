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
