import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { bytesOf, decode, overEthernet } from '../../testing/literal-frames';
import { networkFrames } from '../../testing/network-literals';
import { fcsBytes, PacketContext } from '../core/context';

function withFcs(frame) {
  const fcs = Buffer.alloc(4);
  fcs.writeUInt32LE(crc32(frame));
  return bytesOf(frame, fcs);
}

function declaring(count) {
  const context = new PacketContext();
  context.set(fcsBytes, count);
  return context;
}

const unknownType = withFcs(overEthernet(0x88b5, 'ab'.repeat(100)));
const paddedArp = withFcs(bytesOf(networkFrames.arpRequest, '00'.repeat(18)));

test('where no length bounds the payload, only the file or the setting tells of an FCS', () => {
  const ways = [
    {},
    { context: declaring(4) },
    { settings: ['eth.fcs:always'] },
    { context: declaring(0), settings: ['eth.fcs:always'] },
  ];
  expect(ways.map((options) => decode(unknownType, options).fields['data.len'])).toEqual([
    '104',
    '100',
    '100',
    '104',
  ]);
});

test('four bytes after the padding are inferred to be the FCS, unless the user says never', () => {
  const { fields, labels } = decode(paddedArp);
  expect([fields['eth.padding'], fields['eth.trailer'], fields['eth.fcs.status']]).toEqual([
    '00'.repeat(18),
    undefined,
    '2',
  ]);
  expect(labels.join()).toContain('inferred');
  expect(decode(paddedArp, { settings: ['eth.fcs:Never'] }).fields['eth.trailer']).toHaveLength(8);
});

test('the FCS is verified on request', () => {
  const status = (frame) => decode(frame, { settings: ['eth.check_fcs:TRUE'] }).fields['eth.fcs.status'];
  expect([status(paddedArp), status(paddedArp.with(0, 4))]).toEqual(['1', '0']);
});

test('a frame in a tunnel has no FCS of its own', () => {
  const { fields } = decode(withFcs(networkFrames.vxlan), {
    settings: ['eth.fcs:always', 'eth.check_fcs:TRUE'],
  });
  expect([fields['eth.fcs.status'], fields['data.data']]).toEqual(['1', 'c0ffee00']);
});

test('an FCS that was not captured is absent', () => {
  const { fields } = decode(unknownType.subarray(0, -2), {
    wireBytes: unknownType.length,
    context: declaring(4),
  });
  expect([fields['eth.fcs'], fields['data.len']]).toEqual([undefined, '100']);
});
