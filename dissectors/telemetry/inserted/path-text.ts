import { Traces, type Trace } from '../../core/trace';

const MAX_NODES_SHOWN = 8;

const scratch = new Traces();

/** The traces that `read` gives, for an Info line. The next call reuses them. */
export function tracesOf(read: (traces: Traces) => void): Trace[] {
  scratch.count = 0;
  read(scratch);
  return scratch.list.slice(0, scratch.count);
}

/** Such as `2 hops: 1 → 2`, in travel order. */
export function describePath({ hops, count }: Trace): string {
  const nodes = hops.slice(0, count).map(({ node }) => node);
  const counted = `${count} ${count === 1 ? 'hop' : 'hops'}`;
  if (nodes.every(Number.isNaN)) return counted;
  const shown = nodes.slice(0, MAX_NODES_SHOWN).map((node) => (Number.isNaN(node) ? '?' : node));
  return `${counted}: ${shown.join(' → ')}${count > MAX_NODES_SHOWN ? ' → …' : ''}`;
}
