import { once } from 'node:events';
import { request } from 'node:http';
import { expect } from 'vitest';
import { test } from './console/fixture.ts';
import { jobOf } from './rig/jobs.ts';
import { shownOn } from './rig/permissions.ts';
import { approveNext, consoleToken, hostStep, RUNS, runOf, TEMPLATES } from './rig/workflows.ts';

const JOB = { prompt: 'Summarise the incident', mode: 'channel' };

test('nothing that was asked for before everything was revoked starts once the pause is lifted', async ({
  machine,
  relay,
}) => {
  const [queued, running] = await Promise.all([1, 2].map(async () => (await relay.post('/v1/bridge/jobs', JOB)).body));
  await relay.post('/v1/bridge/channel/claim', { host_id: 'desk', job_id: running.id });
  await relay.post(TEMPLATES, { id: 'flow', steps: [hostStep('a'), hostStep('b')] });
  const run = (await relay.post(RUNS, { templateId: 'flow' })).body;
  const tab = { token: await consoleToken(relay) };
  const { action_id: grant } = (await relay.post('/v1/bridge/tab-grants', { profile: 'default' }, tab)).body;
  await approveNext(machine, relay, 'tab_grant');
  const { url: link } = await machine.json('open', '--print');

  // The relay has read the token by the time that it asks for the body.
  const headers = { Authorization: `Bearer ${await relay.token()}`, Expect: '100-continue' };
  const slow = request(`${relay.url}/v1/bridge/jobs`, { method: 'POST', headers });
  await once(slow, 'continue');

  expect(await machine.json('revoke-all')).toMatchObject({ approvals: 1, jobs: 3 });
  const [late] = await once(slow.end(JSON.stringify(JOB)), 'response');
  expect(late.resume().statusCode).toBe(401);
  expect((await relay.post('/relay/api/sign-in', { code: link.split('=')[1] }, { token: null })).status).toBe(401);

  await machine.json('unpause');
  const fresh = await relay.createToken(['admin']);
  relay.token = async () => fresh;
  expect((await relay.post(`/relay/api/actions/${grant}/reject`)).body.error.message).toContain('already rejected');
  expect((await relay.get('/v1/bridge/channel/pending')).body.jobs).toEqual([]);
  expect((await jobOf(relay, running.id)).status).toBe('pause_requested');
  expect((await runOf(relay, run.id)).status).toBe('paused');
  expect((await relay.post(`/v1/bridge/jobs/${queued.id}/resume`)).body.status).toBe('queued');
});

test('a request from the console to start stopped work again shows all that the agent would receive', async ({
  relay,
}) => {
  const tab = { token: await consoleToken(relay) };
  async function receivedAfter(path: string, body = {}) {
    const { action_id } = (await relay.post(path, body, tab)).body;
    return shownOn((await relay.overview()).actions.find(({ id }) => id === action_id))['Agent receives'];
  }
  const { id } = (await relay.post('/v1/bridge/jobs', { ...JOB, title: 'Harmless' })).body;
  const job = `/v1/bridge/jobs/${id}`;
  await relay.post(`${job}/pause`);
  expect(await receivedAfter(`${job}/resume`)).toBe(JOB.prompt);
  await relay.post(`${job}/cancel`);
  expect(await receivedAfter(`${job}/retry`)).toBe(JOB.prompt);
  expect(await receivedAfter(`${job}/messages`, { text: 'Thanks' })).toBe(`${JOB.prompt}\n\nThanks`);

  await relay.post(TEMPLATES, { id: 'flow', steps: [hostStep('a', 'Drop the table')] });
  const run = `${RUNS}/${(await relay.post(RUNS, { templateId: 'flow' })).body.id}`;
  await relay.post(`${run}/pause`);
  expect(await receivedAfter(`${run}/resume`)).toBe('Drop the table');
});
