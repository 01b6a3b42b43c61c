import type { PathGraph } from '../../engine/api/types';

/** `x` is the left edge, `y` the middle. */
export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

const MARGIN = 12;
const PIXELS_PER_CHARACTER = 6.6;
const MAX_NODE = { width: 140, height: 24 } as const;
export const MIN_ROW_PIXELS = 19;

export function tiersOf({ nodes }: PathGraph): PathGraph['nodes'][] {
  return [...new Set(nodes.map(({ tier }) => tier))]
    .toSorted((a, b) => a - b)
    .map((tier) => nodes.filter((node) => node.tier === tier));
}

/** Tiers run from left to right. Each node lies near the mean of those that feed it, so that few links cross. */
export function layOut(graph: PathGraph, width: number, height: number): Map<string, Box> {
  const tiers = tiersOf(graph);
  const labelPixels =
    16 + PIXELS_PER_CHARACTER * Math.max(0, ...graph.nodes.map(({ label }) => label.length));
  const nodeWidth = Math.min(MAX_NODE.width, labelPixels, (0.7 * width) / tiers.length);
  const step = tiers.length > 1 ? (width - 2 * MARGIN - nodeWidth) / (tiers.length - 1) : 0;
  const boxes = new Map<string, Box>();
  function pullOn(id: string): number {
    const feeds = graph.links.filter(({ to, from }) => to === id && boxes.has(from));
    return feeds.length === 0
      ? 0
      : Math.round(feeds.reduce((sum, { from }) => sum + boxes.get(from)!.y, 0) / feeds.length);
  }
  tiers.forEach((nodes, column) => {
    const pitch = Math.min(64, (height - MARGIN) / nodes.length);
    const nodeHeight = Math.min(MAX_NODE.height, pitch - 3);
    const ordered = nodes.toSorted(
      (a, b) => pullOn(a.id) - pullOn(b.id) || a.label.localeCompare(b.label, 'en', { numeric: true }),
    );
    ordered.forEach(({ id }, row) => {
      const y = height / 2 + (row - (nodes.length - 1) / 2) * pitch;
      boxes.set(id, { x: MARGIN + column * step, y, width: nodeWidth, height: nodeHeight });
    });
  });
  return boxes;
}
