import { NO_ROUTE, type Route } from '../core';
import { etherType } from '../tables';
import { llc } from './llc';
import { etherTypeNames } from './names';

/** Up to this value, the two bytes after the addresses are an 802.3 length. */
const MAX_LENGTH = 1500;

export const isLength = (typeOrLength: number): boolean => typeOrLength <= MAX_LENGTH;
export const isType = (typeOrLength: number): boolean => !isLength(typeOrLength);

export function routeOfTypeOrLength(typeOrLength: number): Route {
  if (typeOrLength > MAX_LENGTH) return etherType.lookup(typeOrLength);
  return typeOrLength === 0 ? NO_ROUTE : llc.route;
}

export function describeEtherType(typeOrLength: number): string {
  if (isLength(typeOrLength)) return `IEEE 802.3, length ${typeOrLength}`;
  return etherTypeNames[typeOrLength] ?? `EtherType 0x${typeOrLength.toString(16).padStart(4, '0')}`;
}
