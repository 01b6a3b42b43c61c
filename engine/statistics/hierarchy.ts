import type { FieldInfo } from '../../dissectors/core/field';
import { Stop } from '../../dissectors/core/stop';
import { treeFields } from '../../dissectors/core/tree';
import type { Figures } from '../figures/figures';
import { FieldReader } from '../packets/field-reader';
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

/** What a tree may have after its last header. */
const ENDINGS = [treeFields.malformed, treeFields.snapped, treeFields.shortened, treeFields.payload];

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
  const walker = new LayerWalker(figures.capture, (protocol) => {
    if (protocol.within === undefined) enter(childOf(node, protocol.info));
  });
  const endings = new FieldReader(
    figures,
    ENDINGS.map(({ name }) => name),
  );
  return {
    add(frame) {
      wireBytes = figures.capture.frames.wireBytes.get(frame);
      enter(root);
      walker.walk(frame);
      const { stop, payloadStart, payloadLimit } = walker.packet;
      if (stop === Stop.finished && payloadStart >= payloadLimit) return;
      // Bytes that are left may still be no data, but a trailer such as UET's CRC.
      const ending = endings.read(frame).find((found) => found.length > 0);
      if (ending) enter(childOf(node, ending[0].field));
    },
    result: () => structuredClone(root),
  };
}
