import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../testing/command';
import { namesFromJson } from '../names/import';
import { StoredNames } from './stored-names';

/** As version 1 writes it. Every later release must read this whole. */
const VERSION_1 =
  '{"version":1,"file":"a.csv","hosts":{"10.0.0.1":"gpu-1"},"nodes":{"100":"leaf"},' +
  '"interfaces":{"100:49":{"name":"Eth49"},":7":{"name":"Eth7","node":"spine"}}}';

test('names of version 1 are read', () => {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  writeFileSync(join(folder.path, 'names.json'), VERSION_1);
  const names = namesFromJson(new StoredNames(folder.path).read());
  expect([names.host('10.0.0.1'), names.node('100', 49), names.port('100', 49), names.node(null, 7)]).toEqual(
    ['gpu-1', 'leaf', 'Eth49', 'spine'],
  );
});
