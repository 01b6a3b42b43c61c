/** Captures read in this process under a whole `Decoding`, plugins included. */
import { forEachNode, printedValue } from '../dissectors/core/node';
import { memorySource } from '../engine/capture/source';
import { createRegistry } from '../engine/decoding';
import { Figures } from '../engine/figures/figures';
import { Capture } from '../engine/index/capture';
import { Inspector } from '../engine/packets/inspector';

export const figuresOf = (bytes, decoding = {}) =>
  new Figures(new Capture(memorySource(bytes), 'test', { registry: createRegistry(decoding) }).indexAll());

/** Each frame's row in the list, with `fields`: the last value of each field in its tree. */
export function columnsOf(bytes, decoding) {
  const figures = figuresOf(bytes, decoding);
  const inspector = new Inspector(figures.capture);
  return Array.from({ length: figures.capture.frames.count }, (_, index) => {
    const fields = {};
    forEachNode(inspector.dissect(figures, index + 1).tree, (node) => {
      fields[node.field.name] = printedValue(node);
    });
    return { ...inspector.row(index + 1), fields };
  });
}
