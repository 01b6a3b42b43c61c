/** Numbers, durations and dates as a filter writes them. Each parser gives undefined for other text. */

export function parseInteger(text: string): bigint | undefined {
  if (/^0[0-7]+$/.test(text)) return BigInt(`0o${text}`);
  return /^(0x[\da-f]+|0b[01]+|[1-9]\d*|0)$/i.test(text) ? BigInt(text) : undefined;
}

export const parseDecimal = (text: string): number | undefined =>
  /^\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text) ? Number(text) : undefined;

/** Decimal places of each unit that are whole nanoseconds. Both the micro sign and the Greek letter are typed. */
const UNIT_PLACES: Readonly<Record<string, number>> = { ns: 0, us: 3, µs: 3, μs: 3, ms: 6, s: 9 };

/** In nanoseconds. A number without a unit is seconds. */
export function parseDuration(text: string): bigint | undefined {
  const [, whole, fraction = '', unit = 's'] = /^(\d+)(?:\.(\d+))?([nuµμm]?s)?$/.exec(text) ?? [];
  const places = UNIT_PLACES[unit];
  if (whole === undefined || /[1-9]/.test(fraction.slice(places))) return undefined;
  return BigInt(whole + fraction.slice(0, places).padEnd(places, '0'));
}

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const CLOCK = String.raw`(?:[T ](?<hour>\d\d?)(?::(?<minute>\d\d)(?::(?<second>\d\d)(?:\.(?<fraction>\d{1,9}))?)?)?)?`;
const ZONE = String.raw` ?(?<zone>Z|UTC|GMT|(?<sign>[+-])(?<zoneHours>\d\d)(?::?(?<zoneMinutes>\d\d))?)?`;
const DATE_FORMS = [
  String.raw`(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)`,
  String.raw`(?<month>[a-z]{3}) (?<day>\d\d?), (?<year>\d{4,6})`,
].map((day) => new RegExp(`^${day}${CLOCK}${ZONE}$`, 'i'));

/** In nanoseconds since 1970. A date without a zone is local time, as in Wireshark. */
export function parseDate(text: string): bigint | undefined {
  const tidy = text.trim().replace(/\s+/g, ' ');
  const parts = DATE_FORMS.map((form) => form.exec(tidy)?.groups).find(Boolean);
  if (!parts) return undefined;
  const part = (name: string): number => Number(parts[name] ?? 0);
  const month = /\d/.test(parts.month) ? part('month') - 1 : MONTHS.indexOf(parts.month.toLowerCase());
  const clock = [part('year'), month, part('day'), part('hour'), part('minute'), part('second')] as const;
  const utc = new Date(Date.UTC(...clock));
  if (utc.getUTCMonth() !== month || part('hour') > 23 || part('minute') > 59 || part('second') > 59)
    return undefined;
  const zoneMinutes = (part('zoneHours') * 60 + part('zoneMinutes')) * (parts.sign === '-' ? -1 : 1);
  const ms = parts.zone ? utc.getTime() - zoneMinutes * 60_000 : new Date(...clock).getTime();
  if (Number.isNaN(ms)) return undefined;
  return BigInt(ms) * 1_000_000n + BigInt((parts.fraction ?? '').padEnd(9, '0'));
}
