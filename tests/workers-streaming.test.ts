import { expect, test } from 'vitest';
import { sendEvent, sendJson, serve } from './rig/loopback.ts';
import { Machine } from './rig/machine.ts';
import { until } from './rig/until.ts';
import { claudeCodeOn, codexOn } from './workers/vendors.ts';

type Event = [type: string, data?: object];

/** A vendor's API that stops halfway through its answer until `mayGoOn` holds. */
async function haltingApi(machine: Machine, before: Event[], after: Event[], mayGoOn: () => unknown) {
  let answers = 0;
  const server = await serve(async ({ method, url = '' }, _body, response) => {
    if (method !== 'POST' || !/\/(?:messages|responses)\b/.test(url)) return sendJson(response, 426, {});
    answers++;
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    for (const event of before) sendEvent(response, ...event);
    await until(mayGoOn);
    for (const event of after) sendEvent(response, ...event);
    response.end();
  });
  return { url: machine.own(server).url, answers: () => answers };
}

test('Claude Code passes text on before the answer ends, and is not asked to continue past max_tokens', async () => {
  await using machine = new Machine();
  const { worker } = await claudeCodeOn(machine);
  const delta = (text: string): Event => ['content_block_delta', { index: 0, delta: { type: 'text_delta', text } }];
  const usage = { input_tokens: 9, cache_read_input_tokens: 4, output_tokens: 1 };
  const api = await haltingApi(
    machine,
    [
      ['message_start', { message: { id: 'msg_1', role: 'assistant', model: 'claude-haiku-5-5', content: [], usage } }],
      ['content_block_start', { index: 0, content_block: { type: 'text', text: '' } }],
      delta('Grüß '),
    ],
    [
      delta('😀'),
      ['content_block_stop', { index: 0 }],
      ['message_delta', { delta: { stop_reason: 'max_tokens' }, usage: { output_tokens: 2 } }],
      ['message_stop'],
    ],
    () => worker.pieces.length,
  );
  machine.env.ANTHROPIC_BASE_URL = api.url;
  expect(await worker.complete({ max_tokens: 2 })).toMatchObject({
    answer: { finish_reason: 'length', usage: { input_tokens: 9, cache_read_tokens: 4, output_tokens: 2 } },
  });
  expect(worker.pieces).toEqual(['Grüß ', '😀']);
  expect(api.answers()).toBe(1);
});

test('Codex passes text on before the answer ends, and only once', async () => {
  await using machine = new Machine();
  const { worker, useEndpoint } = await codexOn(machine);
  const item = { type: 'message', id: 'msg_1', role: 'assistant' };
  const delta = (delta: string): Event => ['response.output_text.delta', { item_id: item.id, delta }];
  const usage = { input_tokens: 13, input_tokens_details: { cached_tokens: 4 }, output_tokens: 2, total_tokens: 15 };
  const api = await haltingApi(
    machine,
    [['response.output_item.added', { item: { ...item, content: [] } }], delta('Grüß ')],
    [
      delta('😀'),
      ['response.output_item.done', { item: { ...item, content: [{ type: 'output_text', text: 'Grüß 😀' }] } }],
      ['response.completed', { response: { id: 'resp_1', usage } }],
    ],
    () => worker.pieces.length,
  );
  useEndpoint(api.url);
  expect(await worker.complete()).toMatchObject({
    answer: { finish_reason: 'stop', usage: { input_tokens: 9, cache_read_tokens: 4, output_tokens: 2 } },
  });
  expect(worker.pieces).toEqual(['Grüß ', '😀']);
});
