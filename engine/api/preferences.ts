import { mkdirSync, readFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { writeAtomically } from '../support/atomic-write';
import { errorCode, reasonOf } from '../support/errors';

const FORMAT_VERSION = 1;
const MAX_RECENT_FILES = 10;

export const THEME_SCHEMA = z.enum(['system', 'light', 'dark']);

/** Loose, so that keys which a later release adds survive being rewritten by this one. */
const FILE_SCHEMA = z.looseObject({
  version: z.literal(FORMAT_VERSION),
  theme: THEME_SCHEMA.default('system'),
  recent: z.array(z.string()).default([]),
});
type Stored = z.output<typeof FILE_SCHEMA>;

/** What the app remembers between runs. The file is read anew each time, as several copies of the app may share it. */
export class Preferences {
  /** Why the file is not in use, or what became of it. */
  notice: string | null = null;
  private readonly path: string;
  private stored: Stored = FILE_SCHEMA.parse({ version: FORMAT_VERSION });
  private usesFile = true;

  constructor(folder: string) {
    this.path = join(folder, 'preferences.json');
  }

  read(): Stored {
    try {
      if (this.usesFile) this.load();
    } catch (error) {
      if (errorCode(error) !== 'ENOENT')
        this.leaveFileAlone(`${this.path} cannot be read: ${reasonOf(error)}.`);
    }
    return this.stored;
  }

  update(change: Partial<Stored>): void {
    this.stored = { ...this.read(), ...change };
    if (!this.usesFile) return;
    try {
      mkdirSync(dirname(this.path), { recursive: true });
      writeAtomically(this.path, [`${JSON.stringify(this.stored, null, 2)}\n`]);
    } catch (error) {
      this.leaveFileAlone(`${this.path} cannot be written (${reasonOf(error)}).`);
    }
  }

  addRecent(path: string): void {
    this.update({ recent: [...new Set([path, ...this.read().recent])].slice(0, MAX_RECENT_FILES) });
  }

  private load(): void {
    const content = parseJson(readFileSync(this.path));
    const parsed = FILE_SCHEMA.safeParse(content);
    if (parsed.success) this.stored = parsed.data;
    else if (z.object({ version: z.number().gt(FORMAT_VERSION) }).safeParse(content).success) {
      this.leaveFileAlone(`${this.path} was written by a newer Spindrift.`);
    } else {
      const aside = `${this.path}.damaged-${Date.now()}`;
      renameSync(this.path, aside);
      this.notice = `The preferences file was damaged. It was kept as ${aside}, and a new one will be started.`;
    }
  }

  private leaveFileAlone(reason: string): void {
    this.usesFile = false;
    this.notice = `${reason} Preferences will not be saved.`;
  }
}

/** An editor on Windows may have added a byte-order mark, or saved the file as UTF-16. */
function parseJson(bytes: Uint8Array): unknown {
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  try {
    return JSON.parse(new TextDecoder(encoding).decode(bytes));
  } catch {
    return undefined;
  }
}
