import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, afterEach, describe, expect, test, vi } from 'vitest';
import { pcapOf } from '../../testing/capture-files';
import { scratchFolder } from '../../testing/command';
import { ipv4Packet, overIpv4, udpDatagram } from '../../testing/literal-frames';
import { columnsOf, figuresOf } from '../../testing/plugins';
import { createRegistry, pluginStatusOf } from '../decoding';
import { compileFilter, FrameMatcher } from '../filter';
import { fieldCatalogue } from '../packets/catalogue';
import { expertInformation } from '../statistics';
import { UsageError } from '../support/errors';
import { folderPlugins } from './folder';

const scratch = scratchFolder();
afterAll(scratch.remove);
afterEach(() => vi.unstubAllEnvs());

let written = 0;
function write(source, name = `${++written}/mine.ts`) {
  const path = join(scratch.path, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, source);
  return path;
}

/** `extra` begins on line 5, and overrides what stands before it. */
const sourceWith = (extra = '') => `import * as api from 'spindrift/plugin';
  const boom = (): never => { throw new Error('boom'); };
  const note = { name: 'mine.note', title: 'Note', type: 'string' };
  export default api.protocol({ name: 'mine', title: 'Mine', column: 'MINE', spec: '', on: [api.udpPort.claim(9000)], fields: { kind: api.uint(8, 'Kind') }, summary: () => 'fine', values: [note],
  ${extra} });`;

const tunnelled = ipv4Packet(17, udpDatagram(9999, '00'));
const capture = pcapOf(['00', '01', '00'].map((kind) => overIpv4(17, udpDatagram(9000, kind, tunnelled))));
const read = (...plugins) => columnsOf(capture, { plugins });

describe('a hook that fails on the second packet', () => {
  test.each([
    ['accepts: (h) => h.kind ? boom() : true', 'mine.ts:2: in accepts: boom'],
    ['length: (h) => h.kind ? NaN : 1', 'length returned NaN'],
    ['span: (h) => h.kind ? "9" : 9', "span returned '9'"],
    ['next: (h) => h.kind ? boom() : api.NO_ROUTE', 'in next: boom'],
    ['next: (h) => h.kind ? api.udpPort : api.NO_ROUTE', 'not a route'],
    ['payloadEnd: (h) => h.kind ? 1.5 : h.end', 'payloadEnd returned 1.5'],
    ['quote: (h) => h.kind ? { start: "x" } : undefined', 'quote returned'],
    ['summary: (h) => h.kind ? undefined : "fine"', 'summary returned undefined'],
    ['summary: (h) => { if (h.kind) throw null; return "fine"; }', 'in summary: null'],
    ['summary: (h) => h.kind ? (async () => boom())() : "fine"', 'returned a promise'],
    ['heading: (h) => h.kind ? boom() : ""', 'in heading: boom'],
    ['experimental: (h) => h.kind ? boom() : false', 'in experimental: boom'],
    ['derived: { d: { title: "D", after: "kind", value: (h) => h.kind ? {} : 1 } }', 'value returned {}'],
    ['fields: { kind: api.uint(8, "K", { explain: (kind) => kind ? boom() : "" }) }', 'in explain: boom'],
    ['fields: { kind: api.uint(8, "K", { print: (kind) => kind ? 5 : "0" }) }', 'print returned 5'],
    ['listParts(h, p, sink) { if (h.kind) sink.value(note, 7, h.start, 1); }', 'mine.note takes'],
    ['listParts(h, p, sink) { if (h.kind) sink.value(note, "", NaN, 1); }', 'no place in the packet'],
    ['listParts(h, p, sink) { if (h.kind) sink.add(undefined, h.start); }', '"parts" does not list'],
    ['listParts(h, p, sink) { if (h.kind) sink.generated({ name: "x" }); }', '"values" does not list'],
    ['listParts(h, p, sink) { while (h.kind) sink.generated(note); }', 'more than 65536 parts'],
    ['listParts(h, p, sink) { while (h.kind) sink = sink.branch(note, "", h.start, 1); }', 'nests more'],
  ])('%s marks only that one', (hook, words) => {
    const [before, failed, after] = read(write(sourceWith(hook)));
    expect(failed.fields['plugin.error']).toMatch(/^mine\.ts/);
    expect(failed.fields['plugin.error']).toContain(words);
    expect(failed.info).toContain(`[Plugin failed: ${failed.fields['plugin.error']}]`);
    expect(failed.fields['udp.dstport']).toBe('9000');
    for (const { info, fields } of [before, after])
      expect([info, fields['mine.kind'], fields['plugin.error']]).toEqual(['fine', '0', undefined]);
  });

  test('is found by a filter and in the expert information, also when it lists leftover bytes', () => {
    for (const extra of ['', 'listLeftover() {}']) {
      const figures = figuresOf(capture, {
        plugins: [write(sourceWith(`heading: (h) => h.kind ? boom() : "", ${extra}`))],
      });
      const catalogue = fieldCatalogue(figures.capture.registry.protocols);
      const matcher = new FrameMatcher(figures, compileFilter('plugin.error contains "mine.ts"', catalogue));
      expect([1, 2, 3].filter((frame) => matcher.matches(frame))).toEqual([2]);
      const expert = expertInformation(figures);
      for (const frame of [1, 2, 3]) expert.add(frame);
      expect(expert.result()).toMatchObject([{ severity: 'error', filter: 'plugin.error', frames: [2] }]);
    }
  });

  test('keeps the Info column from an inner protocol, which the tree still shows', () => {
    const hooks = 'next: () => api.etherType.lookup(0x0800), heading: (h) => h.kind ? boom() : ""';
    const [good, failed] = read(write(sourceWith(hooks)));
    expect(good.protocol).toBe('UDP');
    expect(failed.info).toContain('mine.ts');
    expect(failed.fields['udp.dstport']).toBe('9999');
  });
});

describe('loading', () => {
  test.each([
    ['export default {', /mine\.ts, line 1: /],
    ['\nthrow new Error("not today")', 'line 2: not today.'],
    ['import "no-such-package"; export default 1', 'no-such-package'],
    ['export const other = 1', 'default export'],
    [sourceWith('derived: { d: { title: "D", value: () => 1 } }'), '"mine.d" needs "after"'],
    ['export default [{ name: "x" }]', 'default export'],
    [sourceWith('fields: { wide: api.uint(40, "Wide") }'), 'must lie within four bytes'],
    [sourceWith('name: "my protocol"'), 'cannot be a filter name'],
    [sourceWith('on: [9000]'), 'must list claims'],
    [sourceWith('on: [api.udpPort.claim(70000)]'), 'udp.port goes from 0 to 65535'],
    [sourceWith('addresses: { source: "kind", destination: "kind" }'), 'must be a MAC, IPv4 or IPv6'],
    [sourceWith('name: "udp"'), 'the name "udp" is taken by Spindrift itself'],
    [sourceWith('fields: { a: api.uint(8, "A", { name: "flow.id" }) }'), '"flow.id" is taken'],
    [sourceWith('fields: { a: api.uint(8, "A", { also: ["ip.addr"] }) }'), '"ip.addr" is taken'],
    [
      sourceWith('settings: [api.booleanSetting("uet.has_crc", "", true)]'),
      'the setting "uet.has_crc" is taken',
    ],
  ])('refusal %# names the file and the fault', (source, words) => {
    const path = write(source);
    const load = () => createRegistry({ plugins: [path] });
    expect(load).toThrow(UsageError);
    expect(load).toThrow(`Cannot load the plugin ${path}`);
    expect(load).toThrow(words);
  });

  test('a missing file is told plainly', () => {
    expect(() => read(join(scratch.path, 'gone.ts'))).toThrow(/gone\.ts: no such file or folder\.$/);
  });

  test('two plugins cannot share a name, but one file may be named twice', () => {
    const [first, second] = [write(sourceWith(), 'first.ts'), write(sourceWith(), 'second.ts')];
    expect(() => read(first, second)).toThrow('"mine" is taken by the plugin first.ts');
    symlinkSync(first, join(scratch.path, 'link.ts'));
    expect(read(first, first, join(scratch.path, 'link.ts'))[0].protocol).toBe('MINE');
  });

  test.each(['mine.mts', 'mine.js', 'mine.mjs'])('%s works too, and leaves nothing beside itself', (name) => {
    const path = write(sourceWith().replace(': never', ''), `${++written}/${name}`);
    expect(read(path)[0].protocol).toBe('MINE');
    expect(readdirSync(dirname(path))).toEqual([name]);
  });

  test('a list of protocols may use a table of their own, from another file', () => {
    write(
      'import { table } from "spindrift/plugin"; export const kinds = table("a.kind", 8);',
      'two/kinds.ts',
    );
    const path = write(
      `import { protocol, udpPort, uint } from 'spindrift/plugin';
      import { kinds } from './kinds';
      const a = protocol({ name: 'a', title: 'A', column: 'A', spec: '', on: [udpPort.claim(9000)], fields: { kind: uint(8, 'Kind') }, next: (h) => kinds.lookup(h.kind) });
      export default [a, protocol({ name: 'b', title: 'B', spec: '', on: [kinds.claim(1)], fields: {}, summary: (h, packet) => 'kind ' + packet.header(a).kind })];`,
      'two/main.ts',
    );
    expect(read(path).map(({ info }) => info)).toEqual(['', 'kind 1', '']);
  });

  test('an edit shows in the next registry', () => {
    const path = write(sourceWith());
    expect(read(path)[0].info).toBe('fine');
    writeFileSync(path, sourceWith('summary: () => "edited"'));
    expect(read(path)[0].info).toBe('edited');
  });
});

test('in the plugin folder, a broken file is skipped with a notice and the others load', () => {
  vi.stubEnv('SPINDRIFT_CONFIG_DIR', join(scratch.path, 'config'));
  expect(folderPlugins()).toEqual([]);
  const [broken, good] = [write('}', 'config/plugins/a.ts'), write(sourceWith(), 'config/plugins/b.ts')];
  for (const name of ['.draft.ts', 'types.d.ts', 'notes.txt', 'lib/shared.ts'])
    write('}', `config/plugins/${name}`);
  expect(pluginStatusOf(createRegistry({ plugins: folderPlugins() }))).toEqual({
    loaded: [{ path: good, protocols: ['mine'] }],
    skipped: [{ path: broken, message: expect.stringContaining(broken) }],
  });
  expect(() => createRegistry({ plugins: folderPlugins(), decodeAs: ['udp.port==1,a'] })).toThrow(broken);
});
