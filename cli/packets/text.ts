/** `-V` and `-x`. */
import { formatHexBytes } from '../../dissectors/core/addresses';
import { forEachNode, labelOf, withoutHidden, type TreeNode } from '../../dissectors/core/node';
import { escapeControls } from '../../display/escape';
import { BYTES_PER_LINE, formatOffset, printableCharacter } from '../../display/hex';
import type { DissectedFrame } from '../../engine/packets/inspector';

/** With `expanded`, other protocols show only their first line. */
export function treeText(tree: readonly TreeNode[], expanded?: readonly string[]): string {
  const roots = tree.map((node) =>
    expanded?.includes(node.field.name) === false ? { ...node, children: [] } : node,
  );
  let text = '';
  forEachNode(
    withoutHidden(roots),
    (node, depth) => (text += `${'    '.repeat(depth)}${escapeControls(labelOf(node))}\n`),
  );
  return text;
}

export function hexText(buffers: DissectedFrame['buffers']): string {
  let text = '';
  for (const { title, bytes } of buffers) {
    if (buffers.length > 1) text += `${title} (${bytes.length} bytes):\n`;
    for (let offset = 0; offset < bytes.length; offset += BYTES_PER_LINE) {
      const line = bytes.subarray(offset, offset + BYTES_PER_LINE);
      const characters = Array.from(line, printableCharacter).join('');
      text += `${formatOffset(offset, bytes.length)}  ${formatHexBytes(line, ' ').padEnd(BYTES_PER_LINE * 3 - 1)}   ${characters}\n`;
    }
  }
  return text;
}
