import { describe, expect, test } from 'vitest';
import { booleanSetting, fact } from '../../dissectors/core';
import { madeCapture, madeFigures, showing, traced } from '../../testing/made-traces';
import { udp } from '../../testing/packets';
import { request } from '../../testing/uet-packets';
import { Figures } from '../figures/figures';
import { hasTelemetry, hopFiguresOf, journeyOf } from '.';
import { MAX_PORTS } from './topology';

const ALWAYS = { startNs: 0, endNs: 1e12 };
const path = (count, ns = 0) =>
  Array.from({ length: count }, (_, index) => ({
    node: index + 1,
    egressPort: 1,
    ingressNs: ns + index * 100,
  }));
const packetsByPort = (figures) =>
  hopFiguresOf(figures)
    .ports()
    .map(({ packets }) => packets);

test('a capture without telemetry has no store, and empty figures', () => {
  const figures = madeFigures([udp({ ports: [1, 2], bytes: 10 })]);
  expect(hasTelemetry(figures.capture)).toBe(false);
  expect(hopFiguresOf(figures).overview()).toMatchObject({ formats: [], packets: 0, hottest: null });
  expect([hopFiguresOf(figures).graph().nodes, journeyOf(figures, 1)]).toEqual([[], []]);
});

describe('no record counts twice', () => {
  test.each([[[1, 2, 3]], [[3, 1, 2]]])(
    'a packet seen with %j hops is one, with all its delays',
    (counts) => {
      const figures = madeFigures(counts.map((count) => traced({ hops: path(count) })));
      expect(
        hopFiguresOf(figures)
          .ports()
          .map((port) => [port.packets, port.delay_max_ns]),
      ).toEqual([
        [1, 100],
        [1, 100],
        [1, null],
      ]);
      expect(hopFiguresOf(figures).paths(figures.model.flow(1))).toMatchObject([
        { route: '1:1 → 2:1 → 3:1', share: 1 },
      ]);
    },
  );

  test('packets with the same records are still two, at one point or at several', () => {
    expect(packetsByPort(madeFigures([2, 2].map((count) => traced({ hops: path(count) }))))).toEqual([2, 2]);
    expect(packetsByPort(madeFigures([1, 1, 2, 2].map((count) => traced({ hops: path(count) }))))).toEqual([
      2, 2,
    ]);
  });

  test('a path that parts from another is no further sight of it', () => {
    const other = path(3).with(1, { node: 9 });
    expect(packetsByPort(madeFigures([traced({ hops: path(2) }), traced({ hops: other })]))[0]).toBe(2);
  });

  test('sprayed packets that one step of a coarse clock holds are told apart by their entropy', () => {
    const sight = ([port, count]) => {
      const hops = path(3).with(1, { node: port }).slice(0, count);
      return traced({ hops: hops.map((hop) => ({ ...hop, timeStepNs: 1000 })) }, { ports: [port, 9000] });
    };
    const sights = [
      [11, 1],
      [12, 1],
      [11, 2],
      [12, 2],
      [12, 3],
      [11, 3],
    ];
    expect(packetsByPort(madeFigures(sights.map(sight)))).toEqual([2, 1, 1, 2]);
  });

  test('a filter that hides the fullest sight leaves the others', () => {
    const figures = madeFigures([1, 2, 3].map((count) => traced({ hops: path(count) })));
    expect(packetsByPort(showing(figures, [1, 2]))).toEqual([1, 1]);
  });

  const echo = (ns) => traced({ hops: path(2, ns), kind: 'echo' }, { back: true });

  test('data and its echo are one', () => {
    const figures = madeFigures([
      traced({ hops: path(2) }),
      traced({ hops: path(2, 50) }),
      echo(0),
      echo(50),
    ]);
    expect(packetsByPort(figures)).toEqual([2, 2]);
    expect(journeyOf(figures, 4)[0].notes).toContain('Frame 2 tells of the same packet.');
  });

  test('at the sender, the echo’s hops belong to the data’s flow', () => {
    const figures = madeFigures([traced({ hops: [] }), echo(0)]);
    expect(hopFiguresOf(figures).portFlows(1, ALWAYS)).toMatchObject([
      { flow: 1, label: '10.0.0.1 → 10.0.0.2' },
    ]);
    expect(hopFiguresOf(figures).paths(figures.model.flow(2))).toEqual([]);
  });
});

test('a clone is no traffic, but its hops are its flow’s', () => {
  const figures = madeFigures([traced({ hops: path(1), kind: 'clone' }), traced({ hops: [] })]);
  expect(figures.model.flows).toMatchObject([{ packets: 1, firstFrame: 2 }]);
  expect(hopFiguresOf(figures).paths(figures.model.flow(1))).toMatchObject([{ packets: 1, first_frame: 1 }]);
});

describe('reports', () => {
  const report = (subject, hops) => traced({ hops, kind: 'report', subject }, { from: 8, to: 9 });

  test('belong to their subject’s flow, or else bear its addresses', () => {
    const [seen, unseen] = [
      request(5, { pdcs: [34, 66] }),
      udp({ ports: [1, 2], bytes: 900, from: 5, to: 6 }),
    ];
    const figures = madeFigures([
      request(1),
      report(seen, path(1)),
      seen,
      report(unseen, [{ ...path(1)[0], dropReason: 3 }]),
    ]);
    const hops = hopFiguresOf(figures);
    expect(hops.portFlows(1, ALWAYS)).toMatchObject([
      { flow: null, label: '10.0.0.5 → 10.0.0.6', bytes: 928 },
      { flow: figures.model.flowOf(3).id },
    ]);
    expect(hops.ports()[0].drops).toBe(1);
  });

  test('show a path change only where one entropy value moves', () => {
    const via = (entropy, spine, ns) =>
      report(request(ns, { entropy }), path(2, ns).with(1, { node: spine }));
    const figures = madeFigures([
      request(0),
      via(10, 7, 1),
      via(11, 8, 2),
      via(10, 7, 3),
      via(10, 8, 4),
      via(10, 8, 5),
    ]);
    const [hops, flow] = [hopFiguresOf(figures), figures.model.flow(1)];
    expect(hops.paths(flow)).toMatchObject([
      { path: 2, share: 0.6, entropy_values: [10, 11] },
      { path: 1, share: 0.4, entropy_values: [10] },
    ]);
    expect(hops.pathChanges(flow)).toMatchObject([{ frame: 5, entropy_value: 10, from_path: 1, to_path: 2 }]);
  });
});

describe('a learner', () => {
  const scale = fact('scale', 1);
  const setting = booleanSetting('made.scale', '', false);

  function learn(count, tellingFrame) {
    let [observed, isTold] = [0, false];
    const createLearner = () => ({
      observe: () => (isTold = ++observed >= tellingFrame),
      conclude(known) {
        const changed = isTold && known.get(scale) === 1;
        if (isTold) known.set(scale, 1000);
        return { changed, guesses: [{ setting, message: 'Guessed.' }] };
      },
    });
    const capture = madeCapture(Array(count).fill(traced({ hops: [{ node: 1 }] })), {
      format: { name: 'made', title: 'Made', settings: [], createLearner },
      amend: (trace, known) => (trace.hops[0].residenceNs = known.get(scale)),
    });
    let rereads = false;
    while (capture.step()) rereads ||= capture.phase === 'rereading';
    const hops = hopFiguresOf(new Figures(capture));
    expect(hops.ports()).toMatchObject([{ packets: count, delay_p50_ns: 1000 }]);
    expect(hops.port(1).leastDelay).toBe(1000);
    expect(hops.notes()).toMatchObject([{ message: 'Guessed.', setting: 'made.scale' }]);
    expect(observed).toBe(count);
    return rereads;
  }

  test('that concludes early changes the traces so far, without a second pass', () => {
    expect([learn(3, 2), learn(3000, 2)]).toEqual([false, false]);
  });

  test('that changes its mind late has the file read again', () => {
    expect(learn(3000, 2900)).toBe(true);
  });
});

test('past the limit on ports, the rest still counts, the graph stays small, and a note says so', () => {
  let node = 0;
  function amend(trace) {
    for (let index = 0; index < 64; index++)
      Object.assign(trace.addHop(), { node: ++node, residenceNs: node });
  }
  const hops = hopFiguresOf(madeFigures(Array(1030).fill(traced({ hops: [] })), { amend }));
  expect(hops.overview()).toMatchObject({ ports: MAX_PORTS, hottest: MAX_PORTS });
  expect(hops.notes()[0].message).toContain('limit of 65,535 ports');
  expect(hops.graph().nodes.length).toBeLessThanOrEqual(60);
  expect(hops.graph().nodes.map(({ label }) => label)).toContain(`Node ${MAX_PORTS}`);
});
