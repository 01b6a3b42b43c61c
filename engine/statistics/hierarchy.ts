import type { FieldInfo } from '../../dissectors/core/field';
import type { LayerVisitor } from '../../dissectors/core/generate';
import type { PartSink } from '../../dissectors/core/protocol';
import { Stop } from '../../dissectors/core/stop';
import { treeFields } from '../../dissectors/core/tree';
import type { Figures } from '../figures/figures';
import { FieldReader } from '../packets/field-reader';
import { problemFields } from '../packets/layer-source';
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

/** A longer payload is taken to hold data, which spares most frames a second walk. */
const MAX_TRAILER_BYTES = 32;

function childOf(parent: HierarchyNode, { name, title }: FieldInfo): HierarchyNode {
  for (const child of parent.children) if (child.name === name) return child;
  const filter =
    parent.name === 'frame' ? name : [...new Set([...parent.filter.split(' && '), name])].join(' && ');
  const child = { name, title, frames: 0, bytes: 0, filter, children: [] };
  parent.children.push(child);
  return child;
}

/** Whether the payload is only a trailer, such as the CRC of a UET acknowledgement. */
function isAllTrailer(walker: LayerWalker, frame: number): boolean {
  const { packet } = walker;
  let trailerStart = Infinity;
  const sink: PartSink = {
    add() {},
    value() {},
    generated() {},
    branch: () => sink,
    addTrailer: (_, start) => (trailerStart = Math.min(trailerStart, start)),
  };
  walker.walk(frame, (protocol, header) => header.present && protocol.listParts?.(header, packet, sink));
  return trailerStart <= packet.payloadStart;
}

/** Which protocols lie in which. The root is `frame`, and counts every frame. */
export function protocolHierarchy(figures: Figures): Tally<HierarchyNode> {
  const walker = new LayerWalker(figures.capture);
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
  const problems = new FieldReader(
    figures,
    problemFields.map(({ name }) => name),
  );
  /** What follows the headers that were just walked. */
  function lastNodeOf(frame: number): FieldInfo | undefined {
    if (packet.stop !== Stop.finished) return problems.read(frame).flat()[0]?.field;
    const bytes = packet.payloadLimit - packet.payloadStart;
    const isData = bytes > MAX_TRAILER_BYTES || (bytes > 0 && !isAllTrailer(walker, frame));
    return isData ? treeFields.payload : undefined;
  }
  return {
    add(frame) {
      wireBytes = figures.capture.frames.wireBytes.get(frame);
      enter(root);
      walker.walk(frame, visit);
      const last = lastNodeOf(frame);
      if (last) enter(childOf(node, last));
    },
    result: () => structuredClone(root),
  };
}
