import { basename } from 'node:path';
import { UsageError } from '../support/errors';
import type { NamedSource } from './file-set';
import { openFileSource } from './source';

export function closeSources(sources: readonly NamedSource[]): void {
  for (const { source } of sources) source.close();
}

/** Opens all or none. `soleName` replaces the name of a file that is opened alone. */
export function openSources(paths: readonly string[], follow?: boolean, soleName?: string): NamedSource[] {
  if (paths.length === 0) throw new UsageError('No capture file was given.');
  // Captures from several machines often differ only in their folders.
  const namesDiffer = new Set(paths.map((path) => basename(path))).size === paths.length;
  const givenName = paths.length === 1 ? soleName : undefined;
  const sources: NamedSource[] = [];
  try {
    for (const path of paths)
      sources.push({
        source: openFileSource(path, follow),
        name: givenName ?? (namesDiffer ? basename(path) : path),
        path,
      });
  } catch (error) {
    closeSources(sources);
    throw error;
  }
  return sources;
}

export const titleOf = ([{ name }, ...others]: readonly NamedSource[]): string =>
  others.length === 0 ? name : `${basename(name)} and ${others.length} more`;
