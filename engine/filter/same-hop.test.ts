import { expect, test } from 'vitest';
import { forEachNode, printedValue } from '../../dissectors/core/node';
import { frameNumbers, select } from '../../testing/filters';
import { madeFigures, traced } from '../../testing/made-traces';
import { udp } from '../../testing/packets';
import { FieldReader } from '../packets/field-reader';
import { telemetryFields } from '../packets/hop-fields';
import { Inspector } from '../packets/inspector';
import { filterFor } from '.';

const hop = (node, residenceNs, more) => ({ node, egressPort: node / 100, residenceNs, ...more });
const counter = (ns) => ({ egressNs: ns, txBytes: ns * 7, linkBps: 100e9, queueDepth: 80 });
const figures = madeFigures([
  traced({ hops: [hop(100, 3000, counter(0)), hop(200, 10, { ingressNs: 3500 })], queueUnit: 'bytes' }),
  traced({
    hops: [hop(100, 10, counter(900)), hop(200, 3000, { ingressNs: 1000, loadLevel: 3 })],
    queueUnit: 'bytes',
  }),
  traced({ hops: [hop(300, undefined), hop(100, 3000, { dropReason: 4, queueId: 2 })], missing: 2 }),
  udp({ ports: [1, 2], bytes: 0 }),
  traced({ hops: [{ node: 1, nodeHigh: 2 ** 23 }], signal: 'Least bandwidth', bucket: 3 }),
]);

test.each([
  ['hop.node == 100 && hop.delay > 2us', [1, 3]],
  ['hop.delay > 2us and udp and (hop.node == 200 and hop.count == 2)', [2]],
  ['hop.node in {200, 300} && hop.delay', [1, 2]],
  ['hop.node != 100 && hop.delay > 2us', [2]],
  ['hop.node == 100 && (hop.delay < 1us || hop.dropped)', [2, 3]],
  ['(hop.node == 100 || udp.srcport == 1) && (hop.delay < 1us || udp.dstport == 2)', [2, 4]],
  ['hop.link_delay > hop.delay', [1]],
  ['hop.node == hop.egress_port * 200', []],
  ['hop.node == 100 && hop.node == 200', []],
  ['hop.node == 100 && any hop.node == 200', [1, 2]],
  ['hop.node == 100 && hop.delay > 2us && !(hop.node == 200)', [3]],
  ['hop.node == 100 && hop.delay > 2us && all hop.node != 300', [1]],
  ['hop.node != 200 && hop.node != 300', [5]],
  ['!(hop.node == 100 && hop.delay > 2us)', [2, 4, 5]],
  ['hop.node == 100 && hop.delay == max(hop.delay)', [1, 3]],
  ['hop.node#2 == 100 && hop.delay#2 > 2us', [3]],
  ['hop.node#1 == 100 && hop.node#[-1] == 200', [1, 2]],
  ['hop.node == 0x80000000000001', [5]],
  ['hop.path_changed', [3, 5]],
  ['hop.utilisation > 0.5 && hop.format == "made"', [2]],
  ['hop', [1, 2, 3, 5]],
])('%s', (filter, frames) => {
  expect(select(figures, filter)).toEqual(frames);
});

test('hop fields read as in the tree, where each hop lies on its record', () => {
  const names = telemetryFields.map(({ name }) => name);
  const [inspector, reader] = [new Inspector(figures.capture), new FieldReader(figures, names)];
  for (const frame of frameNumbers(figures).toReversed()) {
    const nodes = [];
    forEachNode(inspector.dissect(figures, frame).tree, (node) => nodes.push(node));
    const inTree = names.map((name) => nodes.filter(({ field }) => field.name === name));
    expect(reader.read(frame).map((list) => list.map(printedValue))).toEqual(
      inTree.map((list) => list.map(printedValue)),
    );
    for (const node of inTree.flat())
      expect(select(figures, filterFor(node)), filterFor(node)).toContain(frame);
    if (frame === 2)
      expect(inTree[1].map(({ start, length }) => [start, length])).toEqual([
        [44, 1],
        [45, 1],
      ]);
  }
});
