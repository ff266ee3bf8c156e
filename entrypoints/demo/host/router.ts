import { Hono } from 'hono/tiny';
import type { Caller, Route } from '../../../shared/host/route.ts';
import { parse } from '../../../shared/parse.ts';
import { failure, Refusal } from '../../../shared/refusal.ts';
import { messageOf } from '../../../shared/text.ts';
import type { Store } from './store.ts';
import { lastEventId } from './world.ts';

const CONSOLE: Caller = {
  actor: 'console',
  kind: 'console',
  name: 'console',
  profiles: [],
  scopes: ['read', 'control'],
  revoked: new AbortController().signal,
};

const HINT = 'Check what you entered.';

/** The console tells one refusal from another by its code, not its status. */
const refuse = (refusal: Refusal) => Response.json(failure(refusal), { status: 409 });

function eventStream({ committed }: Store, after: number, closed: AbortSignal): Response {
  let cursor = after;
  const frames = new ReadableStream<string>({
    start(controller) {
      const unsubscribe = committed.subscribe((world) => {
        const fresh = world.events.filter(({ id }) => id > cursor);
        cursor = lastEventId(world);
        for (const event of fresh) controller.enqueue(`data: ${JSON.stringify(event)}\n\n`);
      });
      closed.addEventListener('abort', () => {
        unsubscribe();
        controller.close();
      });
    },
  });
  return new Response(frames.pipeThrough(new TextEncoderStream()));
}

/** Answers the console's requests inside the page, in place of `fetch`. */
export function answerWith(routes: Route[], store: Store) {
  const app = new Hono<{ Bindings: { signal: AbortSignal } }>();
  app.get('/relay/api/events', ({ req, env }) => eventStream(store, Number(req.header('Last-Event-ID')), env.signal));
  for (const { method, path, handle } of routes) {
    app.on(method, path, async ({ req, env }) => {
      const json = method === 'POST' ? await req.json() : undefined;
      const result = await handle({
        caller: CONSOLE,
        actor: CONSOLE.actor,
        json,
        body: (schema) => parse(schema, json, HINT),
        query: (schema) => parse(schema, req.query(), HINT),
        param: (name) => req.param(name) ?? '',
        signal: () => env.signal,
      });
      return Response.json(result ?? { ok: true });
    });
  }
  app.notFound(() => refuse(new Refusal('NOT_IN_DEMO', 'That is not in the demo.', 'It needs a real relay.')));
  app.onError((error) =>
    refuse(error instanceof Refusal ? error : new Refusal('INTERNAL', messageOf(error), 'Reset the demo.')),
  );
  return async (path: string, init: RequestInit) =>
    app.request(path, init, { signal: init.signal ?? new AbortController().signal });
}
