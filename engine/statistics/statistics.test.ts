import { describe, expect, test } from 'vitest';
import { pcapOf } from '../../testing/capture-files';
import { samplePath } from '../../testing/command';
import { indexed } from '../../testing/in-process';
import { pcapOf as timedPcapOf, tcp, udp } from '../../testing/packets';
import { bytesOf, overIpv4, udpDatagram } from '../../testing/literal-frames';
import { compileFilter, FrameMatcher } from '../filter';
import { fieldCatalogue } from '../packets/catalogue';
import { conversations, endpoints, expertInformation, FIRST_FRAMES, protocolHierarchy } from '.';

const framesOf = (figures) => Array.from({ length: figures.capture.frames.count }, (_, index) => index + 1);

function resultOf(figures, create, ...more) {
  const tally = create(figures, ...more);
  for (const frame of framesOf(figures)) tally.add(frame);
  const result = tally.result();
  expect(JSON.parse(JSON.stringify(result))).toEqual(result);
  return result;
}

const catalogue = fieldCatalogue();
function selected(figures, filter) {
  const matcher = new FrameMatcher(figures, compileFilter(filter, catalogue));
  return framesOf(figures).filter((frame) => matcher.matches(frame));
}

const flatten = (node) => [node, ...node.children.flatMap(flatten)];

describe('on a sample, each row’s filter selects what the row counts', () => {
  const figures = indexed(samplePath('incast'));

  test('in the hierarchy, where a CRC is no data', () => {
    const nodes = flatten(resultOf(figures, protocolHierarchy));
    expect(nodes.map(({ name }) => name)).toEqual(['frame', 'eth', 'ip', 'udp', 'uet', 'data']);
    expect(nodes[5].frames).toBeLessThan(nodes[4].frames);
    for (const { filter, frames } of nodes) expect(selected(figures, filter)).toHaveLength(frames);
  });

  test.each(['eth', 'ip', 'udp'])('for %s endpoints and conversations', (kind) => {
    for (const create of [endpoints, conversations]) {
      const { rows } = resultOf(figures, create, kind);
      for (const { filter, packets } of [rows[0], rows.at(-1)])
        expect(selected(figures, filter)).toHaveLength(packets);
    }
  });

  test('in the expert information', () => {
    const rows = resultOf(figures, expertInformation);
    expect(rows[0]).toMatchObject({ severity: 'warning', protocol: 'UET', filter: 'uet.analysis.trimmed' });
    for (const { filter, count, frames } of rows) {
      const all = selected(figures, filter);
      expect([count, frames]).toEqual([all.length, all.slice(0, FIRST_FRAMES)]);
    }
  });
});

describe('on a few datagrams', () => {
  const figures = indexed(
    timedPcapOf([
      udp({ from: 3, ports: [5000, 6000], bytes: 58, at: 0 }),
      udp({ ports: [1000, 2000], bytes: 158, at: 3000 }),
      udp({ back: true, ports: [2000, 1000], bytes: 58, at: 1000 }),
      udp({ ports: [1000, 2000], bytes: 258, at: 2000 }),
    ]),
  );

  test('a conversation counts each way, and its times survive a clock that steps back', () => {
    expect(resultOf(figures, conversations, 'udp').rows[0]).toMatchObject({
      addressA: '10.0.0.1',
      portA: 1000,
      packetsAToB: 2,
      bytesAToB: 500,
      packetsBToA: 1,
      bytesBToA: 100,
      startNs: 1000,
      durationNs: 2000,
    });
  });

  test('a full table says how many packets it left out', () => {
    expect(resultOf(figures, conversations, 'udp', 1)).toMatchObject({
      rows: [{ packets: 1 }],
      packetsLeftOut: 3,
    });
    expect(resultOf(figures, endpoints, 'ip', 2)).toMatchObject({
      rows: [{ address: '10.0.0.2', packets: 4 }, { address: '10.0.0.3' }],
      packetsLeftOut: 3,
    });
  });

  test('a result is not changed by the frames that follow', () => {
    const tally = protocolHierarchy(figures);
    tally.add(1);
    const early = tally.result();
    tally.add(2);
    expect([early.children[0].frames, tally.result().children[0].frames]).toEqual([1, 2]);
  });
});

test('ports that a new connection uses again are a new conversation', () => {
  const segment = (flags) => tcp({ ports: [1000, 2000], flags });
  const again = segment(0x02);
  again.bytes[14 + 20 + 4] = 0x40;
  const figures = indexed(timedPcapOf([segment(0x02), segment(0x04), again]));
  const { rows } = resultOf(figures, conversations, 'tcp');
  expect(rows.map(({ filter }) => selected(figures, filter))).toEqual([[1, 2], [3]]);
});

test('a broken header counts as malformed, not as data', () => {
  const figures = indexed(pcapOf([overIpv4(17, '0001 0002 0003 0000')]));
  expect(flatten(resultOf(figures, protocolHierarchy)).at(-1).name).toBe('_ws.malformed');
  expect(resultOf(figures, expertInformation)[0]).toMatchObject({ severity: 'error', frames: [1] });
});

test('a bad frame check sequence, which only a whole tree shows, is among the expert items', () => {
  const frame = bytesOf(overIpv4(17, udpDatagram(9999, new Uint8Array(40))), 'deadbeef');
  const figures = indexed(pcapOf([frame]), 'eth.check_fcs:true');
  expect(resultOf(figures, expertInformation).map(({ filter }) => filter)).toContain('eth.fcs_bad');
});
