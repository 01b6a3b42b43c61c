import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pcapOf } from '../../testing/capture-files';
import { frameNumbers } from '../../testing/filters';
import { indexed } from '../../testing/in-process';
import { framesOf } from '../../testing/ipv6-telemetry';
import { capturesIn, describeWith } from '../../testing/outside';
import { forEachNode, labelOf } from '../../dissectors/core/node';
import { telemetryNodes } from '../packets/hop-nodes';
import { reportPieces } from '../report/report';
import { hopFiguresOf, journeyOf } from '.';
import { hopRecords } from './records';

const VIEW = { startNs: 0, endNs: 2e6, pixels: 400 };
const showBroken = (_, value) => (typeof value === 'number' && !Number.isFinite(value) ? 'NaN' : value);

describeWith(['captures'], 'altered and cut telemetry', () => {
  test('gives no broken number in any figure, journey or tree', () => {
    const frames = capturesIn('telemetry', /^(constructed|ifa|int|ioam-linux-f|brcm|sflow).*\.pcap$/).flatMap(
      (name) => framesOf('telemetry', name).map(({ bytes }) => bytes),
    );
    const damage = fc.noBias(fc.tuple(fc.nat(), fc.nat(), fc.nat(255), fc.nat(4)));
    const damaged = fc.sample(damage, { seed: 5, numRuns: 1500 }).map(([which, where, byte, how]) => {
      const whole = frames[which % frames.length];
      const at = 12 + (where % (whole.length - 12));
      return how === 0
        ? { bytes: whole.subarray(0, at), wireBytes: whole.length }
        : Uint8Array.from(whole).with(at, byte);
    });
    const figures = indexed(pcapOf(damaged));
    const hops = hopFiguresOf(figures);
    const ids = hops.ports().map(({ id }) => id);
    const labels = [];
    for (const frame of frameNumbers(figures))
      forEachNode(telemetryNodes(figures, frame), (node) => labels.push(labelOf(node)));
    const all = [
      labels,
      hops.overview(),
      hops.graph(),
      hops.overview().measures.map((measure) => hops.heatmap(ids, VIEW, measure, 'median')),
      ids.map((id) => [hops.portTracks(id, VIEW), hops.portFlows(id, VIEW)]),
      frameNumbers(figures).map((frame) => journeyOf(figures, frame)),
      [...hopRecords(figures)],
      ['md', 'csv'].map((format) => [...reportPieces(figures, format)]),
    ];
    expect(hops.overview().formats.length).toBeGreaterThan(3);
    expect(JSON.stringify(all, showBroken).match(/.{0,80}(NaN|Infinity|undefined)/)?.[0]).toBeUndefined();
  }, 30_000);
});
