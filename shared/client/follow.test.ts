import { signal } from '@preact/signals';
import { expect, test, vi } from 'vitest';
import { follow } from './follow.ts';
import { createResource, sleep } from './resource.ts';

test('a routine event reloads the overview only if the overview does not have it yet', async () => {
  vi.useFakeTimers();
  let last_event_id = 1;
  const load = vi.fn(async () => ({ last_event_id, sessions: [] }));
  const { readable, writable } = new TransformStream();
  const stream = writable.getWriter();
  const stopped = new AbortController();
  const relay = { events: async () => readable };
  void follow({ relay, overview: createResource(load), state: signal('connecting'), signal: stopped.signal });
  async function loadsAfter(id: number) {
    await stream.write({ data: JSON.stringify({ id, category: 'agent', kind: 'prompt' }) });
    await vi.advanceTimersByTimeAsync(1000);
    return load.mock.calls.length;
  }

  last_event_id = 3;
  expect([await loadsAfter(2), await loadsAfter(3)]).toEqual([2, 2]);
  last_event_id = 4;
  expect(await loadsAfter(4)).toBe(3);
  stopped.abort();
  vi.useRealTimers();
});

test('a relay that stops answering is lost though its stream stays open, and is live again once it answers', async () => {
  vi.useFakeTimers();
  const load = vi.fn(async () => ({ last_event_id: 1, sessions: [] }));
  const events = async (_: number, until: AbortSignal) =>
    new ReadableStream({ start: (stream) => until.addEventListener('abort', () => stream.error()) });
  const [state, stopped] = [signal('connecting'), new AbortController()];
  void follow({ relay: { events }, overview: createResource(load), state, signal: stopped.signal });
  const stateLater = () => vi.advanceTimersByTimeAsync(70_000).then(() => state.value);

  expect(await stateLater()).toBe('live');
  load.mockImplementation(() => sleep(30_000).then(() => Promise.reject(new Error('Timed out'))));
  expect(await stateLater()).toBe('lost');
  load.mockReset();
  expect(await stateLater()).toBe('live');
  stopped.abort();
  vi.useRealTimers();
});
