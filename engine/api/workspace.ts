import { createWriteStream, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream } from 'node:stream/web';
import { Session } from '../session/session';
import { FileError, reasonOf, UsageError } from '../support/errors';
import { configFolder, SAMPLES_FOLDER } from '../support/paths';
import { VERSION } from '../support/version';
import { Preferences } from './preferences';
import type { AppState, OpenRequest, Sample } from './types';

interface Origin {
  readonly path: string;
  readonly name: string;
  readonly kind: 'file' | 'sample' | 'upload';
}

/** The app's one open capture. It reads only files that the user chose: the page can never name a new path. */
export class Workspace {
  readonly preferences: Preferences;
  private readonly samples = JSON.parse(
    readFileSync(join(SAMPLES_FOLDER, 'catalogue.json'), 'utf8'),
  ) as Sample[];
  private current?: Origin & { readonly id: number; readonly session: Session };
  private lastId = 0;
  private uploadFolder?: string;
  private uploads = 0;

  /** `settings` are as `-o` takes them, and apply to every capture that is opened. */
  constructor(
    private readonly settings: readonly string[] = [],
    preferencesFolder = configFolder(),
  ) {
    this.preferences = new Preferences(preferencesFolder);
  }

  state(): AppState {
    const { theme, recent } = this.preferences.read();
    const { current } = this;
    return {
      version: VERSION,
      theme,
      samples: this.samples,
      recent: recent.map((path) => ({ path, name: basename(path), folder: dirname(path) })),
      capture: current ? { id: current.id, name: current.name, synthetic: current.kind === 'sample' } : null,
      notice: this.preferences.notice,
    };
  }

  session(id: number): Session | undefined {
    return this.current?.id === id ? this.current.session : undefined;
  }

  /** For a path from the command line, a native dialog or a drop. */
  async openFile(path: string): Promise<void> {
    await this.open({ path: resolve(path), name: basename(path), kind: 'file' });
    this.preferences.addRecent(resolve(path));
  }

  async openKnown(request: OpenRequest): Promise<void> {
    if ('sample' in request && this.samples.some(({ file }) => file === request.sample)) {
      return this.open({ path: join(SAMPLES_FOLDER, request.sample), name: request.sample, kind: 'sample' });
    }
    if ('recent' in request && this.preferences.read().recent.includes(request.recent))
      return this.openFile(request.recent);
    if ('again' in request && this.current) return this.open(this.current);
    throw new UsageError('That is not a sample or a recently opened file.');
  }

  /** A browser gives a file's bytes but not its path, so they are copied to a private folder. */
  async openUpload(name: string, body: ReadableStream): Promise<void> {
    let path = '';
    try {
      this.uploadFolder ??= mkdtempSync(join(tmpdir(), 'spindrift-'));
      path = join(this.uploadFolder, String(++this.uploads));
      await pipeline(Readable.fromWeb(body), createWriteStream(path));
      await this.open({ path, name, kind: 'upload' });
    } catch (error) {
      if (path) rmSync(path, { force: true });
      throw error instanceof FileError
        ? error
        : new FileError(`Cannot make a working copy of ${name}: ${reasonOf(error)}.`);
    }
  }

  async close(): Promise<void> {
    await this.replace(undefined);
  }

  /** Removes the working copies. Synchronous, so that it can run as the process exits. */
  removeUploads(): void {
    if (this.uploadFolder) rmSync(this.uploadFolder, { recursive: true, force: true });
  }

  /** A file that cannot be opened leaves the open one as it is. */
  private async open({ path, name, kind }: Origin): Promise<void> {
    const id = ++this.lastId;
    const session = await Session.open({ path, name, settings: this.settings });
    // Of two files opened in quick succession the later wins, whichever is ready first.
    if (id < (this.current?.id ?? 0)) await session.close();
    else await this.replace({ id, path, name, kind, session });
  }

  private async replace(next: Workspace['current']): Promise<void> {
    const previous = this.current;
    this.current = next;
    await previous?.session.close();
    if (previous?.kind === 'upload' && previous.path !== next?.path) rmSync(previous.path, { force: true });
  }
}
