import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { configFolder } from '../support/paths';

/** Hidden files are editors' drafts, and declaration files hold no code. */
const PLUGIN_NAME = /^[^.].*(?<!\.d)\.m?[jt]s$/;

export const pluginFolder = (): string => resolve(configFolder(), 'plugins');

/** The plugins in the user's own folder, by name. Subfolders are left for the code that they share. */
export function folderPlugins(): string[] {
  const folder = pluginFolder();
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => PLUGIN_NAME.test(entry.name) && !entry.isDirectory())
      .map((entry) => join(folder, entry.name))
      .toSorted();
  } catch {
    return [];
  }
}
