import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import * as z from 'zod';
import type { JournalEvent } from '../../shared/events.ts';
import { parse } from '../../shared/parse.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Journal } from '../store/journal.ts';
import type { Incoming } from './route.ts';

const HEARTBEAT_SECONDS = 15;
const EVENTS_PER_WRITE = 200;
/** Each write wakes the reader, so after this many events at once the next ones gather for so many ms. */
const [FLOOD, FLOOD_REST] = [8, 50];

type Filter = (event: JournalEvent) => boolean;

const cursorSchema = z.object({ 'Last-Event-ID': z.coerce.number().int().nonnegative().optional() });

/** Reads from the table at the client's own pace, so a client that stops reading costs no memory. */
async function pump(
  journal: Journal,
  from: number,
  response: ServerResponse,
  wanted: Filter,
  signal: AbortSignal,
): Promise<void> {
  let cursor = from;
  while (!signal.aborted && cursor >= journal.events.prunedThrough()) {
    const events = journal.events.after(cursor, EVENTS_PER_WRITE);
    cursor = events.at(-1)?.id ?? cursor;
    const frames = events.filter(wanted).map((event) => `id: ${event.id}\ndata: ${JSON.stringify(event)}\n\n`);
    const text = events.length ? frames.join('') : ': alive\n\n';
    if (text && !response.write(text)) await once(response, 'drain', { signal });
    // A long replay to a quick reader never waits, and would keep the relay from all else.
    if (events.length === EVENTS_PER_WRITE) await nextTurn();
    else if (events.length >= FLOOD) await sleep(FLOOD_REST);
    await journal.waitWhile(() => journal.events.lastId() === cursor, HEARTBEAT_SECONDS, signal);
  }
}

export function streamEvents(journal: Journal, { context, signal }: Incoming, wanted: Filter = () => true): Response {
  const header = { 'Last-Event-ID': context.req.header('last-event-id') };
  const last = journal.events.lastId();
  const cursor = parse(cursorSchema, header, "Send an event's id.")['Last-Event-ID'] ?? last;
  if (cursor < journal.events.prunedThrough() || cursor > last) {
    const message = `The stream cannot continue from event ${cursor}.`;
    throw new Refusal('event_cursor_expired', message, 'Reload the state, then connect again.');
  }
  const response = context.env.outgoing;
  response.writeHead(200, { 'Content-Type': 'text/event-stream', 'Cache-Control': 'no-store' }).flushHeaders();
  const end = () => response.end();
  pump(journal, cursor, response, wanted, signal()).then(end, end);
  return RESPONSE_ALREADY_SENT;
}
