/** Captures read through the engine and printed as the command prints them, without starting it. */
import { FieldPrinter } from '../cli/field-printer';
import { memorySource } from '../engine/capture/source';
import { Figures } from '../engine/figures/figures';
import { Capture } from '../engine/index/capture';
import { Inspector } from '../engine/packets/inspector';
import { createRegistry } from '../engine/decoding';

/** `file` is a path or a file's bytes; `settings` are as `-o` takes them. The caller closes the capture. */
export function indexed(file, ...settings) {
  const options = { registry: createRegistry({ settings }) };
  const capture =
    typeof file === 'string' ? Capture.open(file, options) : new Capture(memorySource(file), 'test', options);
  return new Figures(capture.indexAll());
}

export function inspect(file, ...settings) {
  const figures = indexed(file, ...settings);
  const { capture } = figures;
  try {
    const inspector = new Inspector(capture);
    const frames = Array.from({ length: capture.frames.count }, (_, i) => ({
      ...inspector.dissect(figures, i + 1),
      row: inspector.row(i + 1),
    }));
    /** For each frame, the cells that `-T fields` prints. */
    function fields(...names) {
      const printer = new FieldPrinter(names, []);
      return frames.map(({ tree }) => printer.line(tree).slice(0, -1).split('\t'));
    }
    return { frames, fields, notices: capture.notices };
  } finally {
    capture.close();
  }
}

export const fieldFlags = (names) => ['-T', 'fields', ...names.flatMap((name) => ['-e', name])];

export const tabulate = (text) =>
  text
    .split('\n')
    .slice(0, -1)
    .map((line) => line.split('\t'));
