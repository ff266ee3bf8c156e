import { join } from 'node:path';
import type { HttpBindings } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import type { MiddlewareHandler } from 'hono';
import { Refusal } from '../../shared/refusal.ts';
import { PACKAGE_ROOT } from '../setup/self.ts';
import { get, type Route } from './route.ts';

const POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

export function consoleRoutes(url: string): Route[] {
  const root = join(PACKAGE_ROOT, 'dist', 'console');
  let serve: MiddlewareHandler<{ Bindings: HttpBindings }> | undefined;
  return [
    ...['/', '/app'].map((path) => get(path, 'public', ({ context }) => context.redirect('/app/'))),
    get('/app/*', 'public', async ({ context }) => {
      // Passkeys refuse an IP address as a site.
      if (context.req.header('host')?.startsWith('127.0.0.1')) return context.redirect(url + context.req.path);
      context.header('Content-Security-Policy', POLICY);
      context.header('X-Content-Type-Options', 'nosniff');
      context.header('Referrer-Policy', 'no-referrer');
      context.header(
        'Cache-Control',
        context.req.path.startsWith('/app/assets/') ? 'max-age=31536000, immutable' : 'no-cache',
      );
      serve ??= serveStatic({ root, rewriteRequestPath: (path) => path.slice('/app'.length) });
      const file = await serve(context, async () => {});
      if (file) return file;
      throw new Refusal('NOT_FOUND', 'The console has no such file.', 'In a checkout, run "npm run build".');
    }),
  ];
}
