/** `npm run dev [-- FILE]`: the app in a browser, with the renderer reloaded as it is edited. */
import { createBuilder, createServer } from 'vite';
import { serve } from '../cli/serve';

// The builder would otherwise set this to production, where React's hot reload is off.
process.env.NODE_ENV = 'development';

// Each capture gets a new worker from the built bundle, so an edit to the engine shows when one is next opened.
const builder = await createBuilder({ environments: { node: { build: { watch: {}, emptyOutDir: false } } } });
const watcher = await builder.build(builder.environments.node);
if ('on' in watcher) {
  await new Promise<void>((built) =>
    watcher.on('event', ({ code }) => (code === 'END' ? built() : undefined)),
  );
}

await serve(
  process.argv.slice(2),
  { option: [], decodeAs: [], plugin: [], open: true },
  async (server, base) => {
    const vite = await createServer({
      base,
      logLevel: 'info',
      server: { middlewareMode: true, hmr: { server } },
    });
    return vite.middlewares;
  },
);
