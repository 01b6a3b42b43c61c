import { once } from 'node:events';
import { escapeControls } from '../display/escape';
import type { TextTable } from '../engine/report/document';
import { errorCode, reasonOf } from '../engine/support/errors';

export const Exit = { done: 0, usage: 1, badFile: 2 } as const;

const BATCH_CHARACTERS = 64 * 1024;

export function tell(message: string): void {
  process.stderr.write(`spindrift: ${escapeControls(message)}\n`);
}

/** A reader that stops early, such as `head`, is no error. */
export function watchStandardOutput(): void {
  process.stdout.on('error', (error) => {
    if (errorCode(error) === 'EPIPE') process.exit(Exit.done);
    tell(`Cannot write the output: ${reasonOf(error)}.`);
    process.exit(Exit.badFile);
  });
}

/** Writes in batches and waits for a slow reader, so that memory stays flat. */
export async function print(pieces: Iterable<string>): Promise<void> {
  let batch = '';
  try {
    for (const piece of pieces) {
      batch += piece;
      if (batch.length < BATCH_CHARACTERS) continue;
      const hasRoom = process.stdout.write(batch);
      batch = '';
      if (!hasRoom) await once(process.stdout, 'drain');
    }
  } finally {
    process.stdout.write(batch);
  }
}

export function* tableLines({ columns, rows }: TextTable): Generator<string> {
  const widths = columns.map(({ title }, index) =>
    rows.reduce((most, row) => Math.max(most, row[index].length), title.length),
  );
  for (const cells of [columns.map(({ title }) => title), ...rows]) {
    const padded = cells.map((cell, index) =>
      columns[index].numeric ? cell.padStart(widths[index]) : cell.padEnd(widths[index]),
    );
    yield `${escapeControls(padded.join('  ').trimEnd())}\n`;
  }
}
