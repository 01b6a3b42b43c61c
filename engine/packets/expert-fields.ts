import type { FieldInfo } from '../../dissectors/core/field';
import { forEachNode, generatedNode, labelOf, type TreeNode } from '../../dissectors/core/node';
import { frameFields } from './frame-fields';

/** Wireshark's numbers, so that `>= "Warning"` means the same. */
const LEVELS = { comment: 0x100000, chat: 0x200000, note: 0x400000, warning: 0x600000, error: 0x800000 };
const levelNames = Object.fromEntries(
  Object.entries(LEVELS).map(([name, level]) => [level, name[0].toUpperCase() + name.slice(1)]),
);

/** They restate a tree's comments and its fields that have a severity. No tree holds them. */
export const expertFields = {
  expert: { name: '_ws.expert', title: 'Expert information', type: 'protocol' },
  message: { name: '_ws.expert.message', title: 'Message', type: 'string' },
  severity: { name: '_ws.expert.severity', title: 'Severity', type: 'uint', names: levelNames },
} as const satisfies Record<string, FieldInfo>;

export function expertNodes(tree: readonly TreeNode[]): TreeNode[] {
  const nodes: TreeNode[] = [];
  const add = (message: string, level: number): void => {
    const children = [
      generatedNode(expertFields.message, message),
      generatedNode(expertFields.severity, level),
    ];
    nodes.push(generatedNode(expertFields.expert, undefined, { children }));
  };
  forEachNode(tree, (node) => {
    const { field } = node;
    if (field === frameFields.comment) add(String(node.value), LEVELS.comment);
    else if (field.severity)
      add(labelOf({ ...node, generated: false, bits: undefined }), LEVELS[field.severity]);
  });
  return nodes;
}
