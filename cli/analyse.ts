import { resolve } from 'node:path';
import { Figures } from '../engine/figures/figures';
import { Capture } from '../engine/index/capture';
import { createRegistry, type Decoding } from '../engine/decoding';
import { folderPlugins } from '../engine/plugins';
import { UsageError } from '../engine/support/errors';
import { Exit, tell } from './output';

export interface CommonOptions {
  readonly option: readonly string[];
  readonly decodeAs: readonly string[];
  readonly plugin: readonly string[];
  /** Only for the app: keep reading a file that grows. */
  readonly follow?: boolean;
}

/** The flags and the plugin folder. The app's stored settings have no say, so that scripts are reproducible. */
export const decodingOf = ({ option, decodeAs, plugin }: CommonOptions): Decoding => ({
  settings: option,
  decodeAs,
  plugins: [...folderPlugins(), ...plugin.map((path) => resolve(path))],
});

/** Smaller files are read before a bar could be seen. */
const PROGRESS_FROM_BYTES = 64 * 1024 * 1024;

export function onlyFile(files: readonly string[]): string {
  if (files.length > 1)
    throw new UsageError('Give one capture at a time. mergecap can join several into one.');
  if (files[0] === '-')
    throw new UsageError('Standard input cannot be read. Save the capture to a file first.');
  return files[0];
}

async function indexWithProgress(capture: Capture): Promise<void> {
  const { SingleBar, Presets } = await import('cli-progress');
  const format = 'Reading {bar} {percentage}%, {eta_formatted} left';
  const bar = new SingleBar({ format, stream: process.stderr, clearOnComplete: true }, Presets.shades_grey);
  bar.start(capture.fileBytes, 0);
  while (capture.step()) bar.update(capture.bytesRead);
  bar.stop();
}

/** Indexes a file and runs `work` on it. Damage is reported afterwards: all that could be read is given first. */
export async function withCapture(
  path: string,
  options: CommonOptions & { readonly frameLimit?: number },
  work: (figures: Figures) => Promise<void> | void,
): Promise<void> {
  const capture = Capture.open(path, {
    registry: createRegistry(decodingOf(options)),
    frameLimit: options.frameLimit,
  });
  try {
    if (process.stderr.isTTY && capture.fileBytes >= PROGRESS_FROM_BYTES) await indexWithProgress(capture);
    await work(new Figures(capture.indexAll()));
  } finally {
    for (const { severity, message } of capture.notices) {
      tell(`${capture.name}: ${message}`);
      if (severity === 'damage') process.exitCode = Exit.badFile;
    }
    capture.close();
  }
}
