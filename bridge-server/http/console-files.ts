import { join } from 'node:path';
import type { HttpBindings } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import type { MiddlewareHandler } from 'hono';
import { Refusal } from '../../shared/refusal.ts';
import { PACKAGE_ROOT } from '../setup/self.ts';
import { get, type Route } from './route.ts';

const POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/** Serves a page's build, which is in `root`, under the path `prefix`. */
export function pageFiles(root: string, prefix: string): Route['handle'] {
  let serve: MiddlewareHandler<{ Bindings: HttpBindings }> | undefined;
  return async ({ context }) => {
    context.header('Content-Security-Policy', POLICY);
    context.header('X-Content-Type-Options', 'nosniff');
    context.header('Referrer-Policy', 'no-referrer');
    const isHashed = context.req.path.startsWith(`${prefix}/assets/`);
    context.header('Cache-Control', isHashed ? 'max-age=31536000, immutable' : 'no-cache');
    serve ??= serveStatic({ root, rewriteRequestPath: (path) => path.slice(prefix.length) });
    const file = await serve(context, async () => {});
    if (file) return file;
    throw new Refusal('NOT_FOUND', 'The console has no such file.', 'In a checkout, run "npm run build".');
  };
}

export function consoleRoutes(url: string): Route[] {
  const files = pageFiles(join(PACKAGE_ROOT, 'dist', 'console'), '/app');
  return [
    ...['/', '/app'].map((path) => get(path, 'public', ({ context }) => context.redirect('/app/'))),
    get('/app/*', 'public', (request) => {
      const { context } = request;
      // Passkeys refuse an IP address as a site.
      const byAddress = context.req.header('host')?.startsWith('127.0.0.1');
      return byAddress ? context.redirect(url + context.req.path) : files(request);
    }),
  ];
}
