/** `spindrift -r`: packets as text, in tshark's manner. */
import { formatHexBytes } from '../dissectors/core/addresses';
import { forEachNode, formatSeconds, labelOf, type TreeNode } from '../dissectors/core/node';
import { escapeControls } from '../display/escape';
import { BYTES_PER_LINE, formatOffset, printableCharacter } from '../display/hex';
import type { Figures } from '../engine/figures/figures';
import { Inspector, type DissectedFrame, type PacketRow } from '../engine/packets/inspector';
import { UsageError } from '../engine/support/errors';
import { onlyFile, withCapture, type CommonOptions } from './analyse';
import { FieldPrinter } from './field-printer';
import { print } from './output';

export interface ReadOptions extends CommonOptions {
  readonly read: string;
  readonly T?: 'text' | 'fields';
  readonly e: readonly string[];
  readonly E: readonly string[];
  readonly V?: boolean;
  readonly x?: boolean;
  readonly c?: number;
}

function summaryLine({ frame, timeNs, source, destination, protocol, wireBytes, info }: PacketRow): string {
  const time = (timeNs === null ? '' : formatSeconds(timeNs)).padStart(11);
  const ends = `${source.padStart(12)} → ${destination.padEnd(12)}`;
  return `${escapeControls(`${String(frame).padStart(5)} ${time} ${ends} ${protocol} ${wireBytes} ${info}`)}\n`;
}

function treeText(tree: readonly TreeNode[]): string {
  let text = '';
  forEachNode(tree, (node, depth) => (text += `${'    '.repeat(depth)}${escapeControls(labelOf(node))}\n`));
  return `${text}\n`;
}

function hexText(buffers: DissectedFrame['buffers']): string {
  let text = '';
  for (const { title, bytes } of buffers) {
    if (buffers.length > 1) text += `${title} (${bytes.length} bytes):\n`;
    for (let offset = 0; offset < bytes.length; offset += BYTES_PER_LINE) {
      const line = bytes.subarray(offset, offset + BYTES_PER_LINE);
      const characters = Array.from(line, printableCharacter).join('');
      text += `${formatOffset(offset, bytes.length)}  ${formatHexBytes(line, ' ').padEnd(BYTES_PER_LINE * 3 - 1)}   ${characters}\n`;
    }
  }
  return `${text}\n`;
}

function* packetTexts(figures: Figures, options: ReadOptions, fields?: FieldPrinter): Generator<string> {
  const inspector = new Inspector(figures.capture);
  if (fields) yield fields.header();
  for (let frame = 1; frame <= figures.capture.frames.count; frame++) {
    if (!fields && !options.V && !options.x) {
      yield summaryLine(inspector.row(frame));
      continue;
    }
    const { tree, buffers } = inspector.dissect(figures, frame);
    if (fields) yield fields.line(tree);
    else if (options.V) yield treeText(tree);
    if (options.x) yield hexText(buffers);
  }
}

export function readPackets(options: ReadOptions): Promise<void> {
  if (options.T !== 'fields' && options.e.length > 0) throw new UsageError('-e goes with -T fields.');
  if (options.T === 'fields' && options.x) throw new UsageError('-x does not go with -T fields.');
  const fields = options.T === 'fields' ? new FieldPrinter(options.e, options.E) : undefined;
  return withCapture(onlyFile([options.read]), { ...options, frameLimit: options.c }, (figures) =>
    print(packetTexts(figures, options, fields)),
  );
}
