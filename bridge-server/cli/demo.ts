import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../shared/refusal.ts';
import { serveRoutes } from '../http/app.ts';
import { pageFiles } from '../http/console-files.ts';
import { siteAt } from '../http/guard.ts';
import { listenOnLoopback } from '../http/listen.ts';
import { get } from '../http/route.ts';
import { PACKAGE_ROOT } from '../setup/self.ts';
import { openInBrowser } from './open.ts';
import { bold, type Common, print, warn } from './output.ts';
import type { ServeFlags } from './serve.ts';

/** Not the relay's, so that a relay started later still gets its own. Fixed, as a browser stores state by port. */
const USUAL_PORT = 4784;

/** Serves the static demo. It watches no agent, and neither reads nor creates the state directory. */
export async function demo({ json }: Common, { port: chosen, open, desktopNotify: _, ...others }: ServeFlags) {
  if (Object.keys(others).length) {
    const message = 'The demo runs no relay, so it takes only --port, --open and --json.';
    throw new Refusal('INVALID_INPUT', message, 'Leave the other flags out.');
  }
  const root = join(PACKAGE_ROOT, 'dist', 'demo');
  if (!existsSync(root)) throw new Refusal('NOT_FOUND', 'The demo is not built.', 'Run "npm run build".');

  const { server, port } = await listenOnLoopback(chosen, USUAL_PORT);
  const gate = { site: siteAt(port, []), authenticate: () => undefined };
  server.on('request', serveRoutes([get('/*', 'public', pageFiles(root, ''))], gate, warn));

  const url = `http://localhost:${port}/`;
  const greeting = `${bold('The Bridgedeck demo')} is on ${url}\nIts sessions are made up, and stay in the browser. Ctrl+C stops it.`;
  print(json ? JSON.stringify({ url }) : greeting);
  if (open) await openInBrowser(url);
}
