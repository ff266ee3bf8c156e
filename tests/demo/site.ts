import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { getMimeType } from 'hono/utils/mime';
import { serve } from '../rig/loopback.ts';
import { CHECKOUT } from '../rig/machine.ts';

const BASE = '/some/nested%20path/';

/** A plain static host, with the demo under a nested path and nothing at its root. */
export async function hostDemo() {
  const missed: string[] = [];
  const server = await serve(async ({ url = '' }, _body, response) => {
    const name = url.slice(BASE.length) || 'index.html';
    const file = url.startsWith(BASE) && (await readFile(join(CHECKOUT, 'dist/demo', name)).catch(() => null));
    if (file) return void response.writeHead(200, { 'Content-Type': getMimeType(name) }).end(file);
    missed.push(url);
    response.writeHead(404).end();
  });
  return { ...server, url: server.url + BASE, missed };
}
