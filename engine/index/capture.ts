import { basename } from 'node:path';
import { builtInProtocols } from '../../dissectors';
import { Registry } from '../../dissectors/core/registry';
import { linkType } from '../../dissectors/tables';
import { openReader } from '../capture/open';
import { NO_LINK_TYPE, type Notice, type RecordReader } from '../capture/record';
import { openFileSource, type ByteSource } from '../capture/source';
import type { Analyzer } from '../flows/analyzer';
import { MAX_FLOWS, TooManyFlows, type FlowModel } from '../flows/model';
import { learnTrimRules, TrimRules } from '../flows/trimming';
import { FileError } from '../support/errors';
import { Annotations } from './annotations';
import { FrameTable } from './frames';
import { Pass } from './pass';

/** Some tens of milliseconds of work, after which the caller can answer a request or cancel. */
const FRAMES_PER_STEP = 16_384;
/** Frame numbers are 32-bit signed integers in the columns. */
const MAX_FRAMES = 0x7fffffff;

export interface CaptureOptions {
  readonly registry?: Registry;
  /** Read no more than this many frames. */
  readonly frameLimit?: number;
}

/** `rereading`: the first pass learned something about trimming that changes earlier packets. */
export type Phase = 'reading' | 'rereading' | 'done' | 'cancelled';

/** An open capture file and its index, which grows with each `step`. The file stays on disk. */
export class Capture {
  readonly frames = new FrameTable();
  readonly annotations = new Annotations();
  readonly registry: Registry;
  /** The first pass's reader, which knows every section and interface. */
  readonly reader: RecordReader;
  phase: Phase = 'reading';
  trimRules: TrimRules;
  private pass: Pass;
  private frameLimit: number;
  private readonly failures: Notice[] = [];

  constructor(
    private readonly source: ByteSource,
    readonly name: string,
    { registry = new Registry(builtInProtocols), frameLimit = MAX_FRAMES }: CaptureOptions = {},
  ) {
    this.registry = registry;
    this.trimRules = TrimRules.fromSettings(registry.settings);
    this.frameLimit = Math.min(frameLimit, MAX_FRAMES);
    this.reader = openReader(source, name);
    this.pass = new Pass(this.reader, this.frames, this.registry, this.trimRules);
  }

  static open(path: string, options?: CaptureOptions, name = basename(path)): Capture {
    const source = openFileSource(path);
    try {
      return new Capture(source, name, options);
    } catch (error) {
      source.close();
      throw error;
    }
  }

  get model(): FlowModel {
    return this.pass.model;
  }

  get analyzers(): readonly Analyzer[] {
    return this.pass.analyzers;
  }

  get fileBytes(): number {
    return this.source.size;
  }

  /** Of the current pass. */
  get bytesRead(): number {
    return this.pass.reader.position;
  }

  get isIndexing(): boolean {
    return this.phase === 'reading' || this.phase === 'rereading';
  }

  /** Changes whenever anything worked out from the index may have. */
  get revision(): string {
    return `${this.phase}-${this.model.frame}`;
  }

  get notices(): Notice[] {
    const undecoded = new Set(this.reader.interfaces.map((source) => source.linkType));
    const notes = [...undecoded]
      .filter((type) => type !== NO_LINK_TYPE && !this.registry.isClaimed(linkType.lookup(type)))
      .map((type) => `Link type ${type} is not decoded. Its frames are listed with their bytes.`);
    const { unreadablePackets } = this.model;
    if (unreadablePackets > 0) {
      notes.push(
        `Packets left out of the flows, as their transport header is cut short or unknown: ${unreadablePackets}.`,
      );
    }
    return [
      ...this.reader.notices,
      ...this.failures,
      ...notes.map((message) => ({ severity: 'note' as const, message })),
    ];
  }

  /** Indexes some more. False once there is nothing left to do. */
  step(): boolean {
    if (!this.isIndexing) return false;
    if (!this.readMore()) this.endPass();
    return this.isIndexing;
  }

  indexAll(): this {
    while (this.step());
    return this;
  }

  /** Stops reading. What was read stays usable. */
  cancel(): void {
    if (!this.isIndexing) return;
    if (this.phase === 'reading') this.trimRules = learnTrimRules(this.model, this.trimRules).rules;
    this.pass.finish();
    this.phase = 'cancelled';
  }

  close(): void {
    this.source.close();
  }

  private readMore(): boolean {
    const { pass, frameLimit } = this;
    try {
      return (
        pass.readUpTo(Math.min(frameLimit, pass.model.frame + FRAMES_PER_STEP)) &&
        pass.model.frame < frameLimit
      );
    } catch (error) {
      if (!(error instanceof TooManyFlows || error instanceof FileError)) throw error;
      const reason =
        error instanceof FileError ? error.message : `The capture passes the limit of ${MAX_FLOWS} flows.`;
      this.failures[0] = {
        severity: 'damage',
        message: `${reason} Reading stopped after frame ${pass.model.frame}.`,
      };
      return false;
    }
  }

  private endPass(): void {
    const lesson = this.phase === 'reading' ? learnTrimRules(this.model, this.trimRules) : undefined;
    if (lesson) this.trimRules = lesson.rules;
    if (lesson?.changesPackets) {
      this.phase = 'rereading';
      this.frameLimit = this.frames.count;
      this.pass = new Pass(openReader(this.source, this.name), this.frames, this.registry, this.trimRules);
    } else {
      this.pass.finish();
      this.phase = 'done';
    }
  }
}
