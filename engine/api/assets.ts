import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { getMimeType } from 'hono/utils/mime';
import { RENDERER_FOLDER } from '../support/paths';

/** The build puts every file but the page itself directly into `assets`, so no other path is served. */
const ASSET_PATH = /^\/assets\/\w[\w.-]*$/;

export async function assetResponse(urlPath: string): Promise<Response | undefined> {
  const file = urlPath === '/' ? 'index.html' : ASSET_PATH.test(urlPath) ? urlPath : undefined;
  const bytes = file && (await readFile(join(RENDERER_FOLDER, file)).catch(() => undefined));
  return bytes
    ? new Response(bytes, { headers: { 'Content-Type': getMimeType(file) ?? 'application/octet-stream' } })
    : undefined;
}
