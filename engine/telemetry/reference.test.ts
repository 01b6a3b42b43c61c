import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { capturePath, describeWith } from '../../testing/outside';
import { Figures } from '../figures/figures';
import { Capture } from '../index/capture';
import { hopFiguresOf, journeyOf } from '.';

const open = (...path) => new Figures(Capture.open(capturePath(...path)).indexAll());

describeWith(['captures'], 'hops of the reference captures', () => {
  test('the slow link’s ports are as its simulator counted them, and port 49 is the hottest', () => {
    const expected = JSON.parse(
      readFileSync(capturePath('simulated', 'slow-link-ioam-receivers.expected.json'), 'utf8'),
    );
    const figures = open('simulated', 'slow-link-ioam-receivers.pcap');
    const hops = hopFiguresOf(figures);
    const ports = hops.ports().toSorted((a, b) => a.node - b.node || a.egress_port - b.egress_port);
    expect(ports).toMatchObject(expected.hops);
    const hottest = ports.find(({ rank }) => rank === 1);
    expect(hottest).toMatchObject({
      node: 100,
      egress_port: 49,
      queue_unit: 'bytes',
      delay_kind: 'residence',
    });
    expect(hops.overview().verdict).toMatch(/^Node 100 port 49 has the highest median delay/);
    for (const { src, slow_entropy_values } of expected.flows) {
      const flow = figures.model.flows.find(({ source }) => figures.model.addresses.text(source) === src);
      const slow = hops.paths(flow).find((path) => path.ports.includes(hottest.id));
      expect(slow.entropy_values).toEqual(slow_entropy_values);
      expect(hops.pathChanges(flow)).toEqual([]);
    }
  });

  test('a delay from ingress to ingress falls to the earlier router', () => {
    const ports = hopFiguresOf(open('telemetry', 'ioam-linux-queue.pcap')).ports();
    expect(ports).toMatchObject([
      { node: 0x0a0001, delay_max_ns: 16_000 },
      { node: 0x0a0002, rank: 1, delay_max_ns: 34_923_000, queue_max: 43_396, delay_kind: 'hop-to-hop' },
      { node: 0x0a0003, delay_max_ns: null },
    ]);
  });

  test('two packets on four links count as two', () => {
    const hops = hopFiguresOf(open('telemetry', 'ioam-srh-linux-4links.pcap'));
    expect(hops.ports().map(({ packets }) => packets)).toEqual([2, 2, 2]);
    expect(hops.overview().paths).toBe(1);
  });

  test('unrelated clocks show as a negative link, and spoil no time in a node', () => {
    const figures = open('telemetry', 'ifa2-td3-two-hops.pcap');
    const [{ hops, notes }] = journeyOf(figures, 2);
    expect(hops[1].linkNs).toBeLessThan(0);
    expect(notes.join()).toContain('clocks');
    expect(hopFiguresOf(figures).ports()).toMatchObject([
      { packets: 1, delay_kind: 'residence' },
      { packets: 1, delay_kind: 'residence', clock_offset_ns: hops[1].linkNs },
    ]);
  });

  test('a switch’s clone is not counted in its flow, which gets its hop', () => {
    const figures = open('telemetry', 'ifa2-td3-l3.pcap');
    expect(figures.model.flowOf(3)).toBeUndefined();
    expect(hopFiguresOf(figures).paths(figures.model.flowOf(2))).toMatchObject([
      { packets: 1, first_frame: 3 },
    ]);
  });
});
