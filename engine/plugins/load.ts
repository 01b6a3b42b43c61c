import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { Protocol } from '../../dissectors/core/protocol';
import { errorCode, reasonOf, UsageError } from '../support/errors';
import { checkDeclarations, Names, protocolsIn } from './check';
import { defaultExportOf, forgetIfEdited } from './evaluate';
import { describeThrown, lineIn } from './failure';
import { pluginFolder } from './folder';
import { guardProtocol } from './guard';

/** What became of the plugin files, as plain JSON. */
export interface PluginStatus {
  /** With the filter names of each file's protocols. */
  readonly loaded: { readonly path: string; readonly protocols: string[] }[];
  /** Broken files in the plugin folder. The message is a notice for the user, and names the file. */
  readonly skipped: { readonly path: string; readonly message: string }[];
}

function describeLoadFailure(path: string, file: string, thrown: unknown): string {
  const line = lineIn(file, thrown);
  const reason = errorCode(thrown) && !line ? reasonOf(thrown).split('\n')[0] : describeThrown(thrown);
  return `Cannot load the plugin ${path}${line ? `, line ${line}` : ''}: ${reason.replace(/[.:\s]+$/, '')}.`;
}

/** A broken file is an error, unless it lies in the plugin folder: that would lock the user out of every capture. */
export function loadPlugins(
  paths: readonly string[],
  builtIn: readonly Protocol[],
): { protocols: Protocol[]; status: PluginStatus } {
  const protocols: Protocol[] = [];
  const status: PluginStatus = { loaded: [], skipped: [] };
  if (paths.length === 0) return { protocols, status };
  forgetIfEdited();
  const names = new Names(builtIn);
  const done = new Set<string>();
  for (const path of new Set(paths.map((each) => resolve(each)))) {
    const file = existsSync(path) ? realpathSync(path) : path;
    if (done.has(file)) continue;
    try {
      if (!statSync(file).isFile()) throw new Error('it is not a file');
      // A plugin may list again what it imports from another.
      const own = protocolsIn(defaultExportOf(file)).filter((protocol) => !protocols.includes(protocol));
      checkDeclarations(own);
      for (const protocol of own) guardProtocol(file, protocol);
      names.take(own, `the plugin ${basename(path)}`);
      protocols.push(...own);
      status.loaded.push({ path, protocols: [...new Set(own.map(({ info }) => info.name))] });
      done.add(file);
    } catch (thrown) {
      const message = describeLoadFailure(path, file, thrown);
      if (dirname(path) !== pluginFolder()) throw new UsageError(message);
      status.skipped.push({ path, message });
    }
  }
  return { protocols, status };
}
