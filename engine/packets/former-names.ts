import type { Catalogue } from './catalogue';

const RENAMED: ReadonlyMap<string, string> = new Map([
  ['bootp', 'dhcp'],
  ['ssl', 'tls'],
]);

/** Wireshark still takes the names that two protocols had before its version 3, and old scripts use them. */
export function presentName(name: string, catalogue: Catalogue): string {
  if (catalogue.has(name)) return name;
  const renamed = name.replace(/^[^.]+/, (protocol) => RENAMED.get(protocol) ?? protocol);
  return catalogue.has(renamed) ? renamed : name;
}
