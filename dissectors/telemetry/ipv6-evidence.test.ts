/** IOAM, Path Tracing and SRv6 against the reference captures, tshark, and damaged bytes. */
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FieldReader } from '../../engine/packets/field-reader';
import { scratchFolder } from '../../testing/command';
import { indexed, inspect } from '../../testing/in-process';
import { column, framesOf, learn, tracesOf } from '../../testing/ipv6-telemetry';
import { decode } from '../../testing/literal-frames';
import { capturePath, capturesIn, describeWith } from '../../testing/outside';
import {
  describeDifferences,
  differencesIn,
  readWithBoth,
  sharedFields,
} from '../../testing/tshark-comparison';
import { builtInProtocols } from '..';
import { forEachNode, printedValue } from '../core/node';
import { declaredFields } from '../core/registry';
import { ioamFormat } from './ioam/read-trace';
import { pathTracingFormat } from './path-tracing/read-trace';

const FILES = /^(ioam|srh|usid|constructed-path).*\.pcap(ng)?$/;
const settings = ['pt.shift:8', 'udp.check_checksum:true'];

const RENAMED = {
  'dex.namespace': 'ipv6.opt.ioam.dex.ns',
  'dex.flags': 'ipv6.opt.ioam.dex.flags',
  'dex.ext_flags': 'ipv6.opt.ioam.dex.ext_flags',
  'dex.trace_type': 'ipv6.opt.ioam.dex.type',
  'dex.optional_words': 'ipv6.opt.ioam.dex.unknown',
  'usid.remaining_in_dst': 'srv6.csid',
  'path.ns_after_source_shift8': 'pt.mcd.after_source',
  'path.end_to_end_ns': 'pt.delay',
};
const ourName = (name) => RENAMED[name] ?? name.replace(/^srh\./, 'ipv6.routing.srh.');
const comparable = (text) =>
  text.split(',').map((value) => (/^(0x[\da-f]+|\d+)$/.test(value) ? BigInt(value) : value));

function inTheirForm(name, text) {
  if (name.startsWith('usid.')) return text.replaceAll('0x', '');
  return name.startsWith('path.') ? text.replaceAll('.', '').split(',').toReversed().join() : text;
}

const expectedOf = (file) =>
  readFileSync(capturePath('telemetry', file.replace(/\.pcap(ng)?$/, '.expected.tsv')), 'utf8')
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split('\t'));

describeWith(['captures'], 'the reference captures', () => {
  const files = capturesIn('telemetry', FILES);

  test.each(files)('%s has the expected fields', (file) => {
    const { fields } = inspect(capturePath('telemetry', file), ...settings);
    const rows = expectedOf(file).filter(([, name]) => name !== 'path.arrival_to_arrival_us');
    const names = [...new Set(rows.map(([, name]) => name))];
    const ours = fields(...names.map(ourName));
    expect(rows.length).toBeGreaterThan(0);
    expect(
      rows.map(([frame, name]) => [
        frame,
        name,
        comparable(inTheirForm(name, ours[frame - 1][names.indexOf(name)])),
      ]),
    ).toEqual(rows.map(([frame, name, value]) => [frame, name, comparable(value)]));
  });

  test.each(files.filter((file) => !file.includes('queue')))(
    '%s gives filters what its trees show',
    (file) => {
      const figures = indexed(capturePath('telemetry', file), ...settings);
      try {
        const { frames } = inspect(capturePath('telemetry', file), ...settings);
        frames.forEach(({ tree }, i) => {
          const shown = {};
          forEachNode(tree, (node) => {
            if (/^(pt|srv6|ipv6\.(opt|routing))\b/.test(node.field.name))
              (shown[node.field.name] ??= []).push(printedValue(node));
          });
          const read = new FieldReader(figures, Object.keys(shown)).read(i + 1);
          expect(read.map((nodes) => nodes.map(printedValue))).toEqual(Object.values(shown));
        });
      } finally {
        figures.capture.close();
      }
    },
  );

  test('the hops of ioam-linux-queue.pcap are the expected time apart', () => {
    const frames = framesOf('telemetry', 'ioam-linux-queue.pcap');
    const { read } = learn(ioamFormat, frames);
    const gaps = frames.map((frame) => {
      const { hops } = read(frame);
      const us = hops.map(
        (hop) => (hop.ingressSeconds - hops[0].ingressSeconds) * 1e6 + hop.ingressNs / 1000,
      );
      return `${us[1] - us[0]},${us[2] - us[1]}`;
    });
    const rows = expectedOf('ioam-linux-queue.pcap').filter(
      ([, name]) => name === 'path.arrival_to_arrival_us',
    );
    expect(gaps).toEqual(rows.map(([, , value]) => value));
  });

  test('the hops of ioam-linux-fields.pcap are its routers', () => {
    const traces = framesOf('telemetry', 'ioam-linux-fields.pcap').map(({ bytes }) => tracesOf(bytes)[0]);
    expect(
      traces.map((trace) =>
        column(trace, 'node')
          .map((node) => node & 0xff)
          .join(''),
      ),
    ).toEqual(['123', '123', '123', '123', '12', '', '123', '123']);
    expect(traces.map(({ problem }) => problem).join('')).toBe('');
  });

  test('the shift of constructed-path-tracing.pcap is suggested', () => {
    const { guesses } = learn(pathTracingFormat, framesOf('telemetry', 'constructed-path-tracing.pcap'));
    expect(guesses[0].suggestions).toEqual(['8']);
  });

  const seeds = files
    .filter((file) => file.endsWith('.pcap') && !/queue|n3-n5/.test(file))
    .flatMap((file) => framesOf('telemetry', file).slice(0, file.includes('4links') ? 2 : 8))
    .map(({ bytes }) => Uint8Array.from(bytes));
  const declared = new Set(declaredFields(builtInProtocols).map(({ name }) => name));

  function faultsOf(bytes, wireBytes) {
    const { nodes, labels, summary } = decode(bytes, { wireBytes });
    const hops = tracesOf(bytes, { wireBytes }).flatMap((trace) => trace.hops.slice(0, trace.count));
    return [
      ...[...nodes, ...hops].filter(
        ({ start, length }) => !(start >= 0 && length >= 0 && start + length <= bytes.length),
      ),
      ...nodes
        .map(({ field }) => field.name)
        .filter((name) => !declared.has(name) && !/^(data|_ws|frame)\b/.test(name)),
      ...[...labels, summary.info].filter((text) => /undefined|NaN/.test(text)),
    ];
  }

  test('a cut packet shows only true values', () => {
    // Until the stack is in sight, nothing tells a sink's headers from any other's.
    const valuesOf = ({ nodes }) =>
      nodes
        .filter(
          ({ field, value }) =>
            /number|bigint/.test(typeof value) && !/^data|status$|visited$/.test(field.name),
        )
        .map(({ field, value }) => `${field.name.replace('pt.sink', 'pt.stamp')}=${value}`);
    const faults = seeds.flatMap((bytes, seed) => {
      const truth = new Set(valuesOf(decode(bytes)));
      return Array.from({ length: Math.min(bytes.length, 260) - 54 }, (_, i) => 54 + i)
        .filter((length) => (length + seed) % 3 === 0)
        .flatMap((length) => {
          const cut = decode(bytes.subarray(0, length), { wireBytes: bytes.length });
          const errors = cut.nodes
            .filter(({ field }) => field.severity === 'error')
            .map(({ field }) => field.name);
          return [
            ...valuesOf(cut).filter((value) => !truth.has(value)),
            ...errors,
            ...faultsOf(bytes.subarray(0, length), bytes.length),
          ];
        });
    });
    expect(faults).toEqual([]);
  });

  test('a damaged packet stays within its bytes', () => {
    const changes = fc.array(
      fc.tuple(
        fc.integer({ min: 18, max: 150 }),
        fc.oneof(fc.nat(255), fc.constantFrom(0, 1, 4, 12, 43, 60, 255)),
      ),
      { maxLength: 8 },
    );
    const property = fc.property(fc.constantFrom(...seeds), changes, fc.nat(400), (seed, edits, length) => {
      const bytes = seed.slice(0, 54 + length);
      for (const [at, value] of edits) bytes[at] = value;
      expect(faultsOf(bytes, seed.length)).toEqual([]);
    });
    fc.assert(property, { seed: 9197, numRuns: 1500 });
  });
});

describeWith(['captures', 'tshark'], 'tshark', () => {
  test('prints the same for every IPv6 field of the reference captures', () => {
    const folder = scratchFolder();
    try {
      const shared = new Map([...sharedFields()].filter(([name]) => name.startsWith('ipv6.')));
      const files = capturesIn('telemetry', FILES)
        .filter((name) => name.endsWith('.pcap'))
        .map((name) => ({ name, path: capturePath('telemetry', name) }));
      // It does not know Path Tracing's options, and prints a placeholder for empty padding.
      const differences = differencesIn(readWithBoth(files, shared, folder.path), shared).filter(
        ({ name, file, ours, theirs }) =>
          !(name === 'ipv6.opt.unknown' && file.includes('path-tracing')) &&
          theirs.filter((value) => value !== '<none>').join() !== ours.join(),
      );
      expect(describeDifferences(differences)).toEqual([]);
    } finally {
      folder.remove();
    }
  }, 60_000);
});
