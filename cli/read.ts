/** `spindrift -r`: selects packets, then prints, writes or counts them, in tshark's manner. */
import { capturePieces, type ExportFormat } from '../engine/capture/export';
import { Figures } from '../engine/figures/figures';
import type { Capture } from '../engine/index/capture';
import { FrameSet } from '../engine/index/frame-set';
import { fieldCatalogue } from '../engine/packets/catalogue';
import { presentName } from '../engine/packets/former-names';
import { UsageError } from '../engine/support/errors';
import { registryOf, withCapture, type CommonOptions } from './analyse';
import { CaptureStream } from './capture-stream';
import { selectorOf, type Selector } from './filter';
import { print, STANDARD_STREAM, tell } from './output';
import { printerOf, type Printer, type PrintOptions } from './packets/printer';
import { parseStatistic, type Statistic } from './statistics';
import { checkOutput, writeOutput } from './write-file';

export interface ReadOptions extends CommonOptions, PrintOptions {
  readonly read: readonly string[];
  readonly displayFilter?: string;
  readonly c?: number;
  readonly w?: string;
  readonly F?: ExportFormat | 'nsecpcap';
  readonly z: readonly string[];
  readonly q?: boolean;
  readonly Q?: boolean;
  readonly l?: boolean;
  /** Analyse the whole input before printing, even from a pipe. */
  readonly 2?: boolean;
}

/** A pipe that closes within this time is analysed whole, as a file is. */
const HOLD_MS = 500;

/** Prints the frames that match, in as many stretches as they arrive in. */
class Listing {
  seen = 0;
  private lastShown = 0;

  constructor(
    private readonly selector: Selector,
    private readonly printer: Printer,
  ) {}

  *advance(figures: Figures): Generator<string> {
    const [matches, textOf] = [this.selector(figures), this.printer.packets(figures)];
    if (this.seen === 0) yield this.printer.header;
    while (this.seen < figures.capture.frames.count) {
      const isShown = matches(++this.seen, this.lastShown);
      yield isShown ? textOf(this.seen, this.lastShown) : '';
      if (isShown) this.lastShown = this.seen;
    }
  }

  *finish(figures: Figures): Generator<string> {
    yield* this.advance(figures);
    yield this.printer.footer(this.lastShown > 0);
  }
}

function printingEarly(
  listing: Listing | CaptureStream,
  options: ReadOptions,
): (capture: Capture) => Promise<void> {
  const asked = [options.displayFilter ?? '', ...options.e];
  let holdUntilMs: number | undefined;
  return async (capture) => {
    if (capture.frames.count === listing.seen) return;
    holdUntilMs ??= performance.now() + (options.l ? 0 : HOLD_MS);
    if (performance.now() < holdUntilMs) return;
    if (listing.seen === 0 && capture.isIndexing && asked.some((text) => text.includes('.analysis')))
      tell(
        'Packets are printed as they arrive, so their analysis cannot know what follows. -2 waits for the end.',
      );
    await print(listing.advance(new Figures(capture)));
  };
}

/** As in tshark, `-Y` has no say here, and the table that was asked for last comes first. */
function* statisticsText(figures: Figures, statistics: readonly Statistic[]): Generator<string> {
  const tallies = statistics.map((statistic) => statistic(figures));
  for (let frame = 1; frame <= figures.capture.frames.count; frame++) {
    for (const tally of tallies) tally.add(frame);
    yield '';
  }
  for (const tally of tallies.toReversed()) for (const line of tally.result()) yield `${line}\n`;
}

function checkCaptureOutput(output: string, inputs: readonly string[], printsText: boolean): void {
  if (output === '') throw new UsageError('-w needs a file’s name, or - for standard output.');
  checkOutput(output, inputs);
  if (output !== STANDARD_STREAM) return;
  if (printsText)
    throw new UsageError('With -w -, standard output holds the capture, so nothing can be printed.');
  if (process.stdout.isTTY)
    throw new UsageError('-w - writes a capture, which a terminal cannot show. Redirect it.');
}

/** Selects before it writes, so that the draft exists only briefly. pcap keeps nanoseconds where there are any. */
function writeCapture(
  figures: Figures,
  selector: Selector,
  output: string,
  format: ExportFormat,
): Promise<void> {
  const [matches, chosen] = [selector(figures), new FrameSet()];
  for (let frame = 1, previous = 0; frame <= figures.capture.frames.count; frame++)
    if (matches(frame, previous)) chosen.add((previous = frame));
  function* frames(): Generator<number> {
    for (let index = 0; index < chosen.count; index++) yield chosen.at(index);
  }
  const pieces = capturePieces(figures.capture, frames(), format);
  return writeOutput(output, pieces);
}

export function readPackets(options: ReadOptions): Promise<void> {
  const { read, w: output, t = 'r' } = options;
  const registry = registryOf(options);
  const catalogue = fieldCatalogue(registry.protocols);
  const e = options.e.map((name) => presentName(name, catalogue));
  const printer = printerOf({ ...options, e }, catalogue, !!(options.q || options.Q) || output !== undefined);
  const selector = selectorOf(options.displayFilter ?? '', catalogue);
  const format = options.F === 'nsecpcap' ? 'pcap' : (options.F ?? 'pcapng');
  const isWrittenOut = output === STANDARD_STREAM;
  const listing = isWrittenOut
    ? new CaptureStream(selector, format)
    : printer && new Listing(selector, printer);
  const statistics = options.z.map((text) => parseStatistic(text, catalogue, t));
  if (output !== undefined) checkCaptureOutput(output, read, !!printer || statistics.length > 0);
  const whilePiped = listing && !options[2] ? printingEarly(listing, options) : undefined;

  return withCapture(read, { registry, frameLimit: options.c, whilePiped }, async (figures) => {
    // The file comes first, since a reader that closes standard output ends the process.
    if (output !== undefined && !isWrittenOut) await writeCapture(figures, selector, output, format);
    if (listing) await print(listing.finish(figures));
    if (statistics.length > 0) await print(statisticsText(figures, statistics));
  });
}
