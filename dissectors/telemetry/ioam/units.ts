/** What an IOAM trace does not say about its own numbers. Each may differ between namespaces. */
import { choiceSetting, fact } from '../../core';
import { keyedSetting } from '../keyed-setting';

export type TimestampFormat = 'posix' | 'ptp' | 'ntp';
export type DepthUnit = 'bytes' | 'buffers';

export interface Units {
  readonly timestamp: TimestampFormat;
  readonly depth: DepthUnit;
}

/** Nanoseconds in one step of the fraction. */
export const FRACTION_NS: Readonly<Record<TimestampFormat, number>> = {
  posix: 1000,
  ptp: 1,
  ntp: 1e9 / 2 ** 32,
};

export const timestampSetting = keyedSetting(
  choiceSetting(
    'ioam.timestamp',
    'Fraction of an IOAM timestamp: microseconds (posix), nanoseconds (ptp) or 2^-32 s (ntp)',
    ['auto', 'posix', 'ptp', 'ntp'],
  ),
  'NAMESPACE',
  0xffff,
);

export const queueUnitSetting = keyedSetting(
  choiceSetting('ioam.queue_unit', 'What an IOAM queue depth counts', ['auto', 'bytes', 'buffers']),
  'NAMESPACE',
  0xffff,
);

/** How a namespace reads until the capture has shown otherwise. */
export const FIRST_ASSUMPTION: Units = { timestamp: 'ptp', depth: 'bytes' };

export const learnedUnits = fact<ReadonlyMap<number, Units>>('ioam.units', new Map());
