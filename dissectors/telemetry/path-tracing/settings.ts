import { numbersSetting } from '../../core';
import { keyedSetting } from '../keyed-setting';

/** Leaves one bit of the 30 that the nanoseconds of a second need. */
export const MAX_SHIFT = 29;

export const shiftSetting = keyedSetting<number>(
  {
    name: 'pt.shift',
    description:
      'Low bits of the nanoseconds that a Path Tracing midpoint drops; 8 resolves a data-centre fabric',
    fallback: 16,
    expects: `a number from 0 to ${MAX_SHIFT}`,
    parse: (text) => (/^\d+$/.test(text.trim()) && Number(text) <= MAX_SHIFT ? Number(text) : undefined),
  },
  'INTERFACE',
  0xfff,
);

export const stackTypeSetting = numbersSetting(
  'pt.stack_type',
  "Hop-by-hop option types of Path Tracing's midpoint stack",
  0xff,
  [0x32],
);

export const optionTypeSetting = numbersSetting(
  'pt.option_type',
  "Destination option types of Path Tracing's source and sink data",
  0xff,
  [0x13],
);
