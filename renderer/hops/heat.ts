import { formatCount, formatValue, UNKNOWN } from '../../display/units';
import type { DelayKind, HopMeasure, PortSummary } from '../../engine/api/types';

/** One sequential scale, from 0 to 1. Its three stops are in hops.css, for each theme. */
export function heatColour(share: number): string {
  const clamped = Math.max(0, Math.min(1, share || 0));
  const [low, high, part] = clamped < 0.5 ? ['cold', 'warm', clamped * 2] : ['warm', 'hot', clamped * 2 - 1];
  return `color-mix(in oklab, var(--heat-${high}) ${Math.round(100 * part)}%, var(--heat-${low}))`;
}

export const MEASURE_TITLES: Readonly<Record<HopMeasure, string>> = {
  delay: 'Delay',
  queue: 'Queue',
  utilisation: 'Utilisation',
  load: 'Load',
};

export const DELAY_MEANINGS: Readonly<Record<DelayKind, string>> = {
  residence: 'time inside the node',
  'hop-to-hop': 'hop to hop, a link included',
  queue: 'estimated from queue and link speed',
};

export const portTitle = ({ node_name, port_name }: PortSummary): string =>
  [node_name, port_name].filter(Boolean).join(', ');

export const formatQueue = (depth: number, unit: PortSummary['queue_unit']): string =>
  unit === 'bytes' ? formatValue(depth, 'bytes') : `${formatCount(depth)} ${unit === 'raw' ? 'units' : unit}`;

/** A delay in nanoseconds or else, where nothing gives its unit, as the raw count. */
export const formatDelay = (ns: number | null, raw: number | null): string =>
  ns !== null ? formatValue(ns, 'nanoseconds') : raw !== null ? formatQueue(raw, 'raw') : UNKNOWN;

/** The one figure by which a port is coloured as a whole, with its text. */
export function portFigure(port: PortSummary, measure: HopMeasure): { value: number; text: string } | null {
  const value = {
    delay: port.delay_p50_ns ?? port.delay_p50_raw,
    queue: port.queue_p50,
    utilisation: port.utilisation_max,
    load: port.load_level_max,
  }[measure];
  if (value === null) return null;
  const text = {
    delay: formatDelay(port.delay_p50_ns, port.delay_p50_raw),
    queue: formatQueue(value, port.queue_unit),
    utilisation: formatValue(100 * value, 'percent'),
    load: `level ${value}`,
  }[measure];
  return { value, text };
}

export const FIGURE_TITLES: Readonly<Record<HopMeasure, string>> = {
  delay: 'median delay',
  queue: 'median queue',
  utilisation: 'peak utilisation',
  load: 'peak load level',
};
