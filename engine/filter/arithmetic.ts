/** Whole numbers are exact at any size: nothing wraps round. A division by zero has no value. */
import { narrowed, type Comparable } from '../packets/comparable';
import { isBytes, isNumber, type ValueType } from './operand';
import type { Arithmetic } from './syntax';

type Calculate = (a: Comparable, b: Comparable) => Comparable | undefined;

const ON_DOUBLES: Readonly<Record<Arithmetic, (a: number, b: number) => number>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '&': (a, b) => (a >>> 0 === a && b >>> 0 === b ? (a & b) >>> 0 : NaN),
};

const ON_BIGINTS: Readonly<Record<Arithmetic, (a: bigint, b: bigint) => bigint | undefined>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => (b === 0n ? undefined : a / b),
  '%': (a, b) => (b === 0n ? undefined : a % b),
  '&': (a, b) => a & b,
};

const isWhole = (value: Comparable): value is number | bigint =>
  typeof value === 'bigint' || Number.isInteger(value);

function onIntegers(operator: Arithmetic): Calculate {
  const quick = ON_DOUBLES[operator];
  const exact = ON_BIGINTS[operator];
  return (a, b) => {
    const result = typeof a === 'number' && typeof b === 'number' ? quick(a, b) : NaN;
    if (Number.isSafeInteger(result)) return result;
    const large = isWhole(a) && isWhole(b) ? exact(BigInt(a), BigInt(b)) : undefined;
    return large === undefined ? undefined : narrowed(large);
  };
}

function onDoubles(operator: Arithmetic, round: (value: number) => number = Number): Calculate {
  return (a, b) => {
    const result = ON_DOUBLES[operator](Number(a), Number(b));
    return Number.isFinite(result) ? round(result) : undefined;
  };
}

/** As long as the shorter of the two. */
const maskBytes: Calculate = (a, b) =>
  typeof a === 'object' && typeof b === 'object'
    ? a.subarray(0, b.length).map((byte, i) => byte & b[i])
    : undefined;

export const scales = (operator: Arithmetic): boolean => operator === '*' || operator === '/';

/** Undefined where the operator does not apply to these types. */
export function calculationFor(
  operator: Arithmetic,
  left: ValueType,
  right: ValueType,
): { type: ValueType; calculate: Calculate } | undefined {
  const exactly = { type: left, calculate: onIntegers(operator) };
  if (left === 'integer' && right === 'integer') return exactly;
  if (operator === '&') {
    if (left === 'ipv4' && right === 'ipv4') return exactly;
    if (left === 'ipv6' && right === 'ipv6') return { type: left, calculate: maskBytes };
    return isBytes(left) && isBytes(right) ? { type: 'bytes', calculate: maskBytes } : undefined;
  }
  if (operator === '%') return undefined;
  if (isNumber(left) && isNumber(right)) return { type: 'double', calculate: onDoubles(operator) };
  if (left === 'time' && scales(operator)) {
    if (right === 'double') return { type: left, calculate: onDoubles(operator, Math.round) };
    return right === 'integer' ? exactly : undefined;
  }
  return left === 'time' && right === 'time' ? exactly : undefined;
}

export const negate = (value: Comparable): Comparable =>
  typeof value === 'bigint' ? -value : -Number(value);

export const isNonZero = (value: Comparable): boolean =>
  typeof value === 'object' ? value.some((byte) => byte !== 0) : value !== 0;
