import type { RequestListener } from 'node:http';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { Hono } from 'hono/tiny';
import { parse } from '../../shared/parse.ts';
import { failure, Refusal } from '../../shared/refusal.ts';
import { label, messageOf } from '../../shared/text.ts';
import { storageFault } from '../store/storage-fault.ts';
import { BODY_LIMIT, checkSite, type Gate, identify, readJson, requireAccess } from './guard.ts';
import { get, type Route } from './route.ts';

const STATUS_BY_CODE: Record<string, number> = {
  INVALID_INPUT: 400,
  NOT_CONNECTED: 401,
  FORBIDDEN: 403,
  BAD_PROOF: 403,
  FOREIGN_HOST: 403,
  FOREIGN_ORIGIN: 403,
  TOO_LARGE: 413,
  TOO_MANY: 429,
  INTERNAL: 500,
  PAUSED: 503,
  STORAGE_UNAVAILABLE: 503,
};

export function json(value: unknown, status = 200): Response {
  const headers = {
    'Content-Type': 'application/json',
    'Cache-Control': 'no-store',
    'X-Content-Type-Options': 'nosniff',
  };
  return new Response(JSON.stringify(value), { status, headers });
}

function refuse(refusal: Refusal, shape: Route['refuse'] = (own, status) => json(failure(own), status)): Response {
  return shape(refusal, STATUS_BY_CODE[refusal.code] ?? (refusal.code.endsWith('NOT_FOUND') ? 404 : 409));
}

const HINT = 'docs/http-api.md lists the routes and their fields.';

function withListing(routes: Route[]): Route[] {
  const describe = ({ method, path, access, bodyLimit = BODY_LIMIT }: Route) => ({
    ...{ method, path, access },
    body_limit: method === 'POST' ? bodyLimit : null,
  });
  const all: Route[] = [...routes, get('/relay/api/route-table', 'owner', () => ({ routes: all.map(describe) }))];
  return all;
}

/** Puts every route behind the guard. There is no other way to add one. */
export function serveRoutes(routes: Route[], gate: Gate, warn: (error: unknown) => void): RequestListener {
  const app = new Hono<{ Bindings: HttpBindings }>();
  const shapes = new WeakMap<object, Route['refuse']>();
  for (const { method, path, access, bodyLimit = BODY_LIMIT, handle, refuse: shape } of withListing(routes)) {
    app.on(method, path, async (context) => {
      const { incoming, outgoing } = context.env;
      if (shape) shapes.set(incoming, shape);
      checkSite(gate, incoming);
      const caller = identify(gate, incoming);
      requireAccess(caller, access, gate.site === null);
      const body = method === 'POST' ? await readJson(incoming, bodyLimit) : undefined;
      // A sender can hold its body back until after its token is revoked.
      if (caller?.revoked.aborted) identify(gate, incoming);
      const result = await handle({
        caller,
        actor: caller?.actor ?? 'anonymous',
        json: body,
        body: (schema) => parse(schema, body, HINT),
        query: (schema) => parse(schema, context.req.query(), HINT),
        param: (name) => context.req.param(name) ?? '',
        signal() {
          const gone = new AbortController();
          outgoing.once('close', () => gone.abort());
          return caller ? AbortSignal.any([gone.signal, caller.revoked]) : gone.signal;
        },
        context,
      });
      return result instanceof Response ? result : json(result ?? { ok: true });
    });
  }
  app.notFound(({ env, req }) => {
    checkSite(gate, env.incoming);
    return refuse(new Refusal('NOT_FOUND', `There is no ${req.method} ${label(req.path, 100)}.`, HINT));
  });
  app.onError((error, { env }) => {
    const shape = shapes.get(env.incoming);
    // Closing on a client that is still sending would give it a broken pipe in place of the refusal.
    if (!env.incoming.complete) env.outgoing.shouldKeepAlive = true;
    if (error instanceof Refusal) return refuse(error, shape);
    const fault = storageFault(error);
    warn(fault ?? error);
    if (fault) return refuse(fault, shape);
    return refuse(new Refusal('INTERNAL', `The relay failed: ${messageOf(error)}.`, 'Run "bridgedeck doctor".'), shape);
  });
  return getRequestListener(app.fetch);
}
