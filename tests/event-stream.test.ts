import { EventSourceParserStream } from 'eventsource-parser/stream';
import { expect } from 'vitest';
import { test } from './console/fixture.ts';
import { startRelay } from './rig/relay.ts';

async function openStream(relay, token: string, lastId?: string) {
  const headers = { Authorization: `Bearer ${token}`, ...(lastId && { 'Last-Event-ID': lastId }) };
  const { body } = await fetch(`${relay.url}/relay/api/events`, { headers });
  return body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
}

/** The notes on a stream, up to the one that says `last`. */
async function notesOn(stream, last: string) {
  const notes = [];
  for await (const { id, data } of stream) {
    const { kind, summary } = JSON.parse(data);
    if (kind === 'note') notes.push({ id, summary });
    if (summary === last) break;
  }
  return notes;
}

const note = (relay, summary: string) => relay.ingest({ event: { kind: 'note', summary } });

test('a client that comes back after a crash misses nothing and sees nothing twice', async ({ machine, relay }) => {
  const token = await relay.token();
  await note(relay, 'before it connected');
  const stream = await openStream(relay, token);
  await note(relay, 'seen');
  const seen = await notesOn(stream, 'seen');
  expect(seen).toMatchObject([{ summary: 'seen' }]);

  const missed = Array.from({ length: 250 }, (_, index) => `missed ${index}\n\ndata: not a frame`);
  for (const summary of missed) await note(relay, summary);
  await relay.stop('SIGKILL');
  const again = await startRelay(machine);
  const resumed = await openStream(again, token, seen[0].id);
  await note(again, 'live');
  expect((await notesOn(resumed, 'live')).map(({ summary }) => summary)).toEqual([...missed, 'live']);
});

test('a cursor that is no id, or is from another database, is refused', async ({ relay }) => {
  const from = (id: string) => relay.get('/relay/api/events', { headers: { 'Last-Event-ID': id } });
  expect(await from('abc')).toMatchObject({
    status: 400,
    body: { error: { message: expect.stringMatching('Last-Event-ID') } },
  });
  expect(await from('9999')).toMatchObject({ status: 409, body: { error: { code: 'event_cursor_expired' } } });
  expect((await relay.get('/relay/api/events', { token: null })).status).toBe(401);
});

test('revoking a token ends its open stream', async ({ machine, relay }) => {
  const stream = await openStream(relay, await relay.createToken(['read'], 'watcher'));
  await machine.json('token', 'revoke', 'watcher');
  await note(relay, 'private');
  expect(await notesOn(stream, 'private')).toEqual([]);
});
