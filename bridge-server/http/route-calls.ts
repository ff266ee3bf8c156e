import { Context } from 'hono';
import * as z from 'zod';
import { parse } from '../../shared/parse.ts';
import { requireAccess } from './guard.ts';
import type { Incoming, Route } from './route.ts';

interface Sent {
  /** Stands for `:id` in the route's path. */
  id?: string;
  /** The body of a POST, or the query of a GET. */
  input?: object;
  idempotency_key?: string;
}

export type CallRoute = ReturnType<typeof routeCaller>;

const answerSchema = z.record(z.string(), z.unknown());

/** Runs one of the routes under /v1/bridge/ for the caller of a tool or the chat, which thereby has that route's rules and no others. */
export function routeCaller(routes: Route[]) {
  return async (request: Incoming, method: Route['method'], path: string, sent: Sent = {}) => {
    const route = routes.find((one) => one.method === method && one.path === `/v1/bridge/${path}`);
    if (!route) throw new Error(`There is no route ${method} ${path}`);
    requireAccess(request.caller, route.access, false);
    const { id = '', input = {}, idempotency_key } = sent;
    const read = <T>(schema: z.ZodType<T>) => parse(schema, input, "See the tool's input schema.");
    const headers = idempotency_key ? { 'Idempotency-Key': idempotency_key } : undefined;
    const context = new Context(new Request(`http://relay${route.path}`, { headers }), { env: request.context.env });
    const answer = await route.handle({ ...request, json: input, body: read, query: read, param: () => id, context });
    return answerSchema.parse(answer instanceof Response ? await answer.json() : (answer ?? {}));
  };
}
