import type { FieldInfo } from '../../dissectors/core/field';
import type { LayerVisitor } from '../../dissectors/core/generate';
import { problemOf, treeFields } from '../../dissectors/core/tree';
import type { Figures } from '../figures/figures';
import { LayerWalker } from './layers';
import type { Tally } from './tally';

export interface HierarchyNode {
  /** The protocol's filter name. */
  name: string;
  title: string;
  frames: number;
  /** Of the whole frames, on the wire. */
  bytes: number;
  /** Selects the frames that have this protocol and all those above it. */
  filter: string;
  /** In order of first appearance. */
  children: HierarchyNode[];
}

function childOf(parent: HierarchyNode, { name, title }: FieldInfo): HierarchyNode {
  for (const child of parent.children) if (child.name === name) return child;
  const filter =
    parent.name === 'frame' ? name : [...new Set([...parent.filter.split(' && '), name])].join(' && ');
  const child = { name, title, frames: 0, bytes: 0, filter, children: [] };
  parent.children.push(child);
  return child;
}

/** Which protocols lie in which. The root is `frame`, and counts every frame. */
export function protocolHierarchy(figures: Figures): Tally<HierarchyNode> {
  const walker = new LayerWalker(figures);
  const { packet } = walker;
  const root: HierarchyNode = {
    name: 'frame',
    title: 'Frame',
    frames: 0,
    bytes: 0,
    filter: 'frame',
    children: [],
  };
  let node = root;
  let wireBytes = 0;
  function enter(next: HierarchyNode): void {
    node = next;
    node.frames++;
    node.bytes += wireBytes;
  }
  const visit: LayerVisitor = (protocol) => {
    if (protocol.within === undefined) enter(childOf(node, protocol.info));
  };
  return {
    add(frame) {
      wireBytes = figures.capture.frames.wireBytes.get(frame);
      enter(root);
      walker.walk(frame, visit);
      const last = problemOf(packet) ?? (packet.payloadLimit > packet.payloadStart && treeFields.payload);
      if (last) enter(childOf(node, last));
    },
    result: () => structuredClone(root),
  };
}
