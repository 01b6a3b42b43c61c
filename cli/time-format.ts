/** The time formats of tshark's `-t`. */
import { formatSeconds } from '../dissectors/core/node';

export const TIME_FORMATS = ['r', 'a', 'ad', 'adoy', 'd', 'dd', 'e', 'u', 'ud', 'udoy'] as const;
export type TimeFormat = (typeof TIME_FORMATS)[number];

const NS_PER_SECOND = 1_000_000_000n;
const MS_PER_DAY = 86_400_000;

/** Whether the format reads a clock, local or UTC, rather than counting seconds. */
export const isClockFormat = (format: TimeFormat): boolean => /^[au]/.test(format);
export const hasDate = (format: TimeFormat): boolean => /^[au]d/.test(format);

/** Cut, not rounded, to `decimals` places. */
export function secondsText(ns: number | bigint, decimals: number): string {
  const text = formatSeconds(ns);
  return text.slice(0, text.length - (decimals === 0 ? 10 : 9 - decimals));
}

export function clockText(epochNs: bigint, format: TimeFormat, decimals: number): string {
  const fraction = ((epochNs % NS_PER_SECOND) + NS_PER_SECOND) % NS_PER_SECOND;
  const ms = Number((epochNs - fraction) / 1_000_000n);
  // Shifted so that its UTC parts are the local ones.
  const date = new Date(format.startsWith('a') ? ms - new Date(ms).getTimezoneOffset() * 60_000 : ms);
  if (Number.isNaN(date.getTime())) return 'Not representable';
  const [day, time] = date.toISOString().slice(0, -5).split('T');
  const clock = time + secondsText(fraction, decimals).slice(1);
  if (!hasDate(format)) return clock;
  if (!format.endsWith('doy')) return `${day} ${clock}`;
  const dayOfYear = Math.floor((date.getTime() - new Date(date).setUTCMonth(0, 1)) / MS_PER_DAY) + 1;
  return `${date.getUTCFullYear()}/${String(dayOfYear).padStart(3, '0')} ${clock}`;
}
