import { expect, test } from 'vitest';
import { madeFigures, showing, traced } from '../../testing/made-traces';
import { Names } from '../names/names';
import { flowTracks } from '../plots/tracks';
import { reportPieces } from '../report/report';
import { hopFiguresOf } from '.';

const VIEW = { startNs: 0, endNs: 4000, pixels: 32 };
const packet = (at, residenceNs, from = 1) =>
  traced(
    {
      queueUnit: 'bytes',
      hops: [
        { node: 1, egressPort: 4, residenceNs, queueDepth: 10 * residenceNs },
        { node: 2, egressPort: 5, residenceNs: 1 },
      ],
    },
    { at, from },
  );
// The last frame steps back in time.
const FRAMES = [packet(0, 10), packet(100, 90), packet(3500, 40, 3), packet(200, 20)];
const figures = madeFigures(FRAMES);

test('a heat cell has its statistic and that value’s frame, and is unknown without samples', () => {
  const row = (measure, statistic) => hopFiguresOf(figures).heatmap([1], VIEW, measure, statistic).rows[0];
  expect(row('delay', 'median')).toEqual({
    port: 1,
    values: [20, null, null, 40],
    counts: [3, 0, 0, 1],
    frames: [4, 0, 0, 3],
  });
  expect(row('queue', 'maximum')).toMatchObject({ values: [900, null, null, 400], frames: [2, 0, 0, 3] });
});

test('a port has tracks for what it measures, and flows for a window', () => {
  const hops = hopFiguresOf(figures);
  expect(hops.portTracks(1, VIEW).map(({ title }) => title)).toEqual(['Delay', 'Queue', 'Packets']);
  expect(hops.portTracks(1, VIEW)[0].layers[0]).toMatchObject({ y: [90, 40], frames: [2, 3] });
  expect(hops.portFlows(1, VIEW)).toMatchObject([
    { flow: 1, share: 0.75, delayP50Ns: 20, worstFrame: 2 },
    { flow: 2 },
  ]);
  expect(hops.portFlows(1, { startNs: 3000, endNs: 3500 })).toMatchObject([{ flow: 2, share: 1 }]);
  expect(() => hops.portTracks(9, VIEW)).toThrow('There is no port 9.');
});

test('only the frames that are shown count', () => {
  const some = showing(figures, [1, 3]);
  expect(hopFiguresOf(some).ports()[0]).toMatchObject({ packets: 2, delay_max_ns: 40, flows: 2 });
  expect(
    flowTracks(some, some.model.flow(1), VIEW).find(({ key }) => key === 'hop-0').layers[0].frames,
  ).toEqual([1]);
});

test('the graph runs from senders to receivers, and folds many hosts', () => {
  const { nodes, links } = hopFiguresOf(
    madeFigures([3, 4, 5, 6, 7, 8, 9].map((host) => packet(host, 1, host))),
  ).graph();
  expect(nodes.map(({ label, tier }) => `${tier} ${label}`)).toEqual([
    '0 7 senders',
    '1 Node 1',
    '2 Node 2',
    '3 10.0.0.2',
  ]);
  expect(links.map(({ port, packets }) => [port, packets])).toEqual([
    [1, 7],
    [null, 7],
    [2, 7],
  ]);
});

test('names that come later show everywhere, as text', () => {
  const named = madeFigures(FRAMES);
  const hops = hopFiguresOf(named);
  expect(hops.overview().verdict).toMatch(/^Node 1 port 4 /);
  const names = (named.capture.names = new Names());
  names.hosts.set('10.0.0.1', 'gpu-a');
  names.nodes.set('1', '=<leaf>');
  names.interfaces.set('1:4', { name: 'Eth4' });
  expect(hops.overview().verdict).toMatch(/^=<leaf> Eth4 .*gpu-a → 10.0.0.2/);
  for (const flow of [undefined, named.model.flow(1)]) {
    const report = (format) => [...reportPieces(named, format, flow)].join('');
    expect(report('html')).toMatch(/Hottest ports[^]*&#60;leaf&#62;/);
    expect(report('html')).not.toContain('<leaf>');
    expect(report('md')).toMatch(/gpu-a[^]*## Paths[^]*Eth4 → 2:5/);
    expect(report('csv').split('\n')[1]).toContain(
      ",gpu-a,,1,0,'=<leaf>:Eth4 → 2:5 = 1.0000,'=<leaf> Eth4,1,20,900",
    );
    const json = JSON.parse(report('json'));
    expect([json.flows[0].src, json.flows[0].src_name, json.hops[0].rank, json.paths[0].packets]).toEqual([
      '10.0.0.1',
      'gpu-a',
      1,
      3,
    ]);
  }
});
