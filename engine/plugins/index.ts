export { folderPlugins, pluginFolder } from './folder';
export { loadPlugins } from './load';
export type { PluginStatus } from './load';
