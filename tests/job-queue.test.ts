import { expect } from 'vitest';
import { test } from './console/fixture.ts';
import { jobOf, jobReaches, runJob } from './rig/jobs.ts';
import { approveAsOwner, queryStore } from './rig/owner.ts';
import { startRelay } from './rig/relay.ts';
import { consoleToken } from './rig/workflows.ts';

// Host conversations need no CLI, so they exercise the queue by itself.
const CHANNEL = { prompt: 'Summarise the incident', mode: 'channel' };
const claim = async (relay, job_id: string) =>
  (await relay.post('/v1/bridge/channel/claim', { host_id: 'desk', job_id })).body;
const report = (relay, what: string, { job_id, fence }, more = {}) =>
  relay.post(`/v1/bridge/channel/${what}`, { job_id, fence, ...more });

test('a host answers under its fence, and a follow-up sent meanwhile runs next', async ({ machine, relay }) => {
  const id = await runJob(machine, CHANNEL.prompt, '--mode', 'channel');
  expect((await relay.get(`/v1/bridge/jobs/${id}/result`)).status).toBe(202);
  const first = await claim(relay, id);
  expect((await claim(relay, id)).error.code).toBe('NOT_CLAIMABLE');
  await machine.json('job', 'say', id, 'And list the causes');
  expect((await report(relay, 'complete', first, { text: 'It was DNS.' })).body).toEqual({ status: 'queued' });

  const second = await claim(relay, id);
  expect(second.messages.map(({ text }) => text)).toEqual([CHANNEL.prompt, 'And list the causes', 'It was DNS.']);
  expect((await report(relay, 'complete', first, { text: 'Late.' })).body.error.code).toBe('LEASE_LOST');
  await report(relay, 'complete', second, { text: 'One: DNS.' });
  expect((await relay.get(`/v1/bridge/jobs/${id}/result`)).body).toMatchObject({
    status: 'succeeded',
    result: { text: 'One: DNS.' },
  });
  expect((await relay.post(`/v1/bridge/jobs/${id}/pause`)).status).toBe(409);
});

test('a host learns of a cancel, and a lease that lapses interrupts the job instead of repeating it', async ({
  machine,
  relay,
}) => {
  const [canceled, lapsed] = [
    await runJob(machine, 'One', '--mode', 'channel'),
    await runJob(machine, 'Two', '--mode', 'channel'),
  ];
  const held = await claim(relay, canceled);
  await machine.json('job', 'cancel', canceled);
  expect((await report(relay, 'progress', held, { text: 'Working' })).body).toEqual({ status: 'cancel_requested' });
  expect((await report(relay, 'stopped', held)).body).toEqual({ status: 'canceled' });

  await claim(relay, lapsed);
  queryStore(machine, `UPDATE attempts SET doc = json_set(doc, '$.lease_until', '2020-01-01T00:00:00.000Z')`);
  expect((await jobReaches(relay, lapsed, 'interrupted')).error?.code).toBe('LEASE_LOST');
  expect((await relay.get('/v1/bridge/channel/pending')).body.jobs).toEqual([]);
});

test('an Idempotency-Key admits once, across a crash, and refuses another body', async ({ machine, relay }) => {
  const options = { token: await relay.token(), headers: { 'Idempotency-Key': 'k1' } };
  const racing = await Promise.all([1, 2].map(() => relay.post('/v1/bridge/jobs', CHANNEL, options)));
  await relay.stop('SIGKILL');
  const again = await startRelay(machine);
  const ids = [...racing, await again.post('/v1/bridge/jobs', CHANNEL, options)].map(({ body }) => body.id);
  expect(new Set(ids).size).toBe(1);
  expect((await again.post('/v1/bridge/jobs', { ...CHANNEL, prompt: 'Other' }, options)).status).toBe(409);
  expect((await again.get('/v1/bridge/jobs')).body.jobs).toHaveLength(1);
});

test("a client neither sees nor touches another's jobs, and native work needs a token that names the profile", async ({
  relay,
}) => {
  const [mine, theirs] = [
    await relay.createToken(['read', 'submit']),
    await relay.createToken(['read', 'submit', 'control']),
  ];
  const { id } = (await relay.post('/v1/bridge/jobs', CHANNEL, { token: mine })).body;
  const own = (await relay.post('/v1/bridge/jobs', { ...CHANNEL, prompt: 'Their own' }, { token: theirs })).body;
  const as = { token: theirs };

  expect((await relay.get('/v1/bridge/jobs', as)).body.jobs.map((job) => job.id)).toEqual([own.id]);
  for (const part of ['', '/result', '/messages', '/audit', '/tools', '/attempts']) {
    expect((await relay.get(`/v1/bridge/jobs/${id}${part}`, as)).status).toBe(404);
  }
  expect((await relay.post(`/v1/bridge/jobs/${id}/cancel`, {}, as)).status).toBe(404);
  expect((await relay.post('/v1/bridge/channel/claim', { host_id: 'x', job_id: id }, as)).status).toBe(409);
  expect(JSON.stringify((await relay.get('/relay/api/journal?category=job', as)).body)).not.toContain(id);
  for (const path of ['/v1/bridge/events', '/relay/api/events']) {
    const { body } = await fetch(relay.url + path, {
      headers: { Authorization: `Bearer ${theirs}`, 'Last-Event-ID': '0' },
    });
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    let streamed = '';
    while (!streamed.includes(own.id)) streamed += (await reader.read()).value;
    await reader.cancel();
    expect(streamed).not.toContain(id);
  }
  expect((await relay.post('/v1/bridge/jobs', { prompt: 'Edit' }, as)).body.error.message).toContain(
    'does not name the profile',
  );
});

test('what the console asks for waits for the person, unless they granted that tab the profile', async ({
  machine,
  relay,
}) => {
  const tab = { token: await consoleToken(relay) };
  const approve = async (id: string) =>
    approveAsOwner(
      machine,
      (await relay.overview()).actions.find((action) => action.id === id),
    );
  const asked = (await relay.post('/v1/bridge/jobs', CHANNEL, tab)).body;
  expect(asked.status).toBe('needs_approval');
  expect((await relay.get('/v1/bridge/jobs')).body.jobs).toEqual([]);
  expect((await relay.overview()).actions[0].fields).toContainEqual({ label: 'Agent receives', value: CHANNEL.prompt });

  await approve(asked.action_id);
  const { result } = (await relay.get(`/v1/bridge/requests/${asked.action_id}`, tab)).body;
  expect((await jobOf(relay, result.id)).status).toBe('queued');
  expect((await relay.post('/v1/bridge/channel/claim', { host_id: 'x', job_id: result.id }, tab)).status).toBe(403);

  await relay.post(`/v1/bridge/jobs/${result.id}/cancel`);
  await relay.post(`/v1/bridge/jobs/${result.id}/messages`, { text: 'Be brief' }, tab);
  const unsentToo = { label: 'Agent receives', value: `${CHANNEL.prompt}\n\nBe brief` };
  expect((await relay.overview()).actions[0].fields).toContainEqual(unsentToo);

  await approve((await relay.post('/v1/bridge/tab-grants', { profile: 'default' }, tab)).body.action_id);
  expect((await relay.post('/v1/bridge/jobs', CHANNEL, tab)).body.status).toBe('queued');

  const [grant] = (await machine.json('grant', 'list')).tab_grants;
  expect(grant).toEqual({ id: expect.any(String), profile: 'default', until: expect.any(String) });
  await machine.json('grant', 'revoke', grant.id);
  expect((await relay.post('/v1/bridge/jobs', CHANNEL, tab)).body.status).toBe('needs_approval');
});

test("a job's observations are redacted before they are stored, and are part of the audit chain", async ({
  machine,
  relay,
}) => {
  const secret = `ghp_${'a1B2c3'.repeat(6)}`;
  const id = await runJob(machine, 'Deploy', '--mode', 'channel');
  const held = await claim(relay, id);
  await report(relay, 'progress', held, { text: `Using ${secret}` });
  await report(relay, 'complete', held, { error: `${secret} was refused` });
  expect(JSON.stringify(queryStore(machine, 'SELECT doc FROM jobs UNION SELECT doc FROM attempts'))).not.toContain(
    secret,
  );
  const { observations } = (await relay.get(`/v1/bridge/jobs/${id}/audit`)).body;
  expect(observations.map(({ kind }) => kind)).toEqual(['queued', 'running', 'progress', 'failed']);
  expect(JSON.stringify(queryStore(machine, 'SELECT * FROM events'))).not.toContain(secret);

  await relay.stop();
  expect(await machine.json('audit', 'verify')).toMatchObject({ ok: true });
  queryStore(machine, 'DROP TRIGGER decisions_never_change');
  queryStore(machine, `UPDATE events SET summary = 'Nothing' WHERE kind = 'progress'`);
  expect((await machine.bridgedeck('audit', 'verify')).stderr).toContain('was edited');
});

test('a full queue answers 429, and pages neither skip nor repeat a job', async ({ relay }) => {
  for (let batch = 0; batch < 20; batch++) {
    await Promise.all(Array.from({ length: 50 }, () => relay.post('/v1/bridge/jobs', CHANNEL)));
  }
  expect((await relay.post('/v1/bridge/jobs', CHANNEL)).status).toBe(429);
  const ids = [];
  for (let after = ''; after !== null; ) {
    const { jobs, next } = (await relay.get(`/v1/bridge/jobs?limit=200&order=asc${after && `&after=${after}`}`)).body;
    ids.push(...jobs.map(({ id }) => id));
    after = next;
  }
  expect([ids.length, new Set(ids).size]).toEqual([1000, 1000]);
});
