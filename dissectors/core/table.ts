import type { Setting } from './setting';

/**
 * Where dissection goes next: one key of one table, or one protocol. It is an index into the array
 * that a `Registry` fills from the protocols' claims, so following it is a single load.
 */
export type Route = number;

export const NO_ROUTE: Route = 0;

let routesAllocated = 1;

export function allocateRoutes(count: number): Route {
  routesAllocated += count;
  return routesAllocated - count;
}

export const routeCount = (): number => routesAllocated;

export interface Claim {
  readonly table: Table;
  readonly keys: readonly number[] | Setting<readonly number[]>;
}

export interface Table {
  readonly name: string;
  lookup(key: number): Route;
  claim(...keys: number[]): Claim;
  /** For code points that are the operator's choice. */
  claimBySetting(setting: Setting<readonly number[]>): Claim;
}

/** A dispatch table, such as `udp.port`, whose keys have `bits` bits. */
export function table(name: string, bits: number): Table {
  const size = 2 ** bits;
  const first = allocateRoutes(size);
  const self: Table = {
    name,
    lookup: (key) => (key >= 0 && key < size ? first + key : NO_ROUTE),
    claim: (...keys) => ({ table: self, keys }),
    claimBySetting: (setting) => ({ table: self, keys: setting }),
  };
  return self;
}
