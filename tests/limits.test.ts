import { appendFile } from 'node:fs/promises';
import { expect } from 'vitest';
import { test } from './console/fixture.ts';
import { Transcript } from './console/transcript.ts';
import { BRIDGEDECK } from './rig/machine.ts';
import { rawRequest } from './rig/owner.ts';
import { journalOf } from './rig/proposals.ts';
import { consoleToken, RUNS, TEMPLATES } from './rig/workflows.ts';

const JOBS = '/v1/bridge/jobs';
const JOB = { prompt: 'Wait', mode: 'channel' };
const refusal = (status: number, words: string) => ({
  status,
  body: { error: { message: expect.stringContaining(words) } },
});

test('a request that is too deep, too long or too large is refused by its limit', async ({ machine, relay }) => {
  const deep = `{"templateId":"a","inputs":{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}}`;
  expect(await relay.post(RUNS, deep)).toMatchObject(refusal(400, '256 levels'));
  expect(await relay.post(TEMPLATES, { id: 'a', steps: Array(100_000).fill({}) })).toMatchObject(refusal(400, '<=50'));
  expect((await machine.bridgedeck('job', 'show', 'x'.repeat(20_000))).stderr).toContain('over 16384 bytes');

  // This client closes its connection after one request, and is still sending when it is refused.
  const ingest = { host: '127.0.0.1', port: relay.port, path: '/relay/api/ingest' };
  for (let round = 0; round < 5; round++) {
    expect(await rawRequest(ingest, ' '.repeat(8e6))).toMatchObject(refusal(413, '262144'));
  }
  const endless = await machine.run(['sh', '-c', '"$@" job run - < /dev/zero', 'sh', ...BRIDGEDECK]);
  expect(endless.stderr).toContain('over the limit of 4194304 bytes');
  expect((await relay.stop()).stderr).toBe('');
});

test("follow-ups and a tab's requests cannot pile up without end", async ({ relay }) => {
  const { id } = (await relay.post(JOBS, JOB)).body;
  const followUp = () => relay.post(`${JOBS}/${id}/messages`, { text: 'And this' });
  for (let waiting = 1; waiting < 20; waiting++) expect((await followUp()).status).toBe(202);
  expect(await followUp()).toMatchObject(refusal(429, '20 messages'));

  const tab = { token: await consoleToken(relay) };
  const asked = await Promise.all(Array.from({ length: 20 }, () => relay.post(JOBS, JOB, tab)));
  expect(await relay.post(JOBS, JOB, tab)).toMatchObject(refusal(429, '20 requests'));
  await relay.post(`/relay/api/actions/${asked[0].body.action_id}/reject`);
  expect((await relay.post(JOBS, JOB, tab)).status).toBe(202);
});

test('a tool output of 100 MB is passed over, and what came before it is not told again', async ({
  machine,
  relay,
}) => {
  const transcript = new Transcript(machine).prompt('Print the log').answer('claude-opus-5-6', 'Printing.');
  await relay.session({ key: transcript.key, status: 'idle' });
  for (let piece = 0; piece < 10; piece++) await appendFile(transcript.path, Buffer.alloc(10e6, 'x'));
  await appendFile(transcript.path, '\n');
  transcript.answer('m'.repeat(5000), 'Printed.').overload();
  expect(await relay.session({ key: transcript.key, status: 'blocked' })).toMatchObject({
    task: 'Print the log',
    active_model: 'claude-opus-5-6',
  });
  const kinds = (await journalOf(relay, 'agent')).map(({ kind }) => kind).filter((kind) => kind !== 'lines_skipped');
  expect(kinds).toEqual(['prompt', 'turn_completed', 'turn_completed', 'failure']);
});
