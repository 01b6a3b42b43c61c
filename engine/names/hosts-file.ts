/** Names from a file in the form of /etc/hosts or /etc/ethers. */
import type { Collector } from './collector';
import { addressOf, quoted, requireAddress, RowProblem } from './values';

export const wordsOf = (line: string): string[] => line.split('#', 1)[0].split(/\s+/).filter(Boolean);

export const isHostsLine = ([address, name]: readonly string[]): boolean =>
  name !== undefined && addressOf(address) !== undefined && !/^[,;|"]/.test(name);

/** As in a resolver, an address takes its first name, and later lines for it are aliases. */
export function readHostsFile(lines: readonly string[], names: Collector): void {
  lines.forEach((line, index) => {
    const [first, name] = wordsOf(line);
    if (first === undefined) return;
    names.line = index + 1;
    const address = requireAddress(first);
    if (name === undefined)
      throw new RowProblem(`${quoted(first)} has no name. Add one, or remove the line.`);
    if (!names.names.hosts.has(address)) names.host(address, name.normalize());
  });
}
