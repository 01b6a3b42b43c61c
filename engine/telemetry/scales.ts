import { formatCount, formatValue, type Unit } from '../../display/units';
import { Delay } from './delays';
import type { Port } from './topology';
import type { HopMeasure } from './types';

export interface Scale {
  readonly unit: Unit;
  /** What the numbers count, where `unit` is `count`. */
  readonly unitName?: string;
}

const RAW: Scale = { unit: 'count', unitName: 'raw units' };

export function scaleOf(
  { delayKind, queueUnit }: Pick<Port, 'delayKind' | 'queueUnit'>,
  measure: HopMeasure,
): Scale {
  if (measure === 'delay') return delayKind === Delay.raw ? RAW : { unit: 'nanoseconds' };
  if (measure === 'utilisation') return { unit: 'percent' };
  if (measure === 'load') return { unit: 'count', unitName: 'of 15' };
  if (queueUnit === 'bytes') return { unit: 'bytes' };
  return queueUnit === 'raw' ? RAW : { unit: 'count', unitName: queueUnit };
}

export const formatOn = ({ unit, unitName }: Scale, value: number): string =>
  unitName ? `${formatCount(value)} ${unitName}` : formatValue(value, unit);

export const formatQueue = (depth: number, queueUnit: Port['queueUnit']): string =>
  formatOn(scaleOf({ delayKind: Delay.none, queueUnit }, 'queue'), depth);

/** By `Delay`. */
export const DELAY_NOTES = [
  '',
  'time in the node, in raw units',
  'estimated from the queue and the link’s speed',
  'hop to hop, with one link',
  'time in the node',
];
