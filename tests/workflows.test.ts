import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from './console/fixture.ts';
import { startRelay } from './rig/relay.ts';
import { until } from './rig/until.ts';
import { answerStep, approveNext, claimStep, consoleToken, hostStep, RUNS, runOf, TEMPLATES } from './rig/workflows.ts';

async function start(relay, steps: object[], inputs = {}): Promise<string> {
  await relay.post(TEMPLATES, { id: 'flow', inputs: Object.keys(inputs), steps });
  const { status, body } = await relay.post(RUNS, { templateId: 'flow', inputs });
  expect(status).toBe(202);
  return body.id;
}

async function standing(relay, id: string): Promise<string> {
  const { status, steps } = await runOf(relay, id);
  return `${status}: ${steps.map((step) => step.status).join(' ')}`;
}

test('a run keeps its definition, expands once, and starts no step twice across crashes', async ({
  machine,
  relay,
}) => {
  const steps = [hostStep('a', 'Read {{input.file}}'), hostStep('b', 'Fix: {{steps.a}}')];
  await relay.post(TEMPLATES, { id: 'flow', inputs: ['file'], steps });
  const request = { templateId: 'flow', inputs: { file: '{{steps.a}} 日本語' } };
  const keyed = { token: await relay.token(), headers: { 'Idempotency-Key': 'k' } };
  const { id } = (await relay.post(RUNS, request, keyed)).body;
  await relay.post(`${TEMPLATES}/flow/delete`);
  expect(await answerStep(relay, id, 'a', 'It has {{input.file}}')).toBe('Read {{steps.a}} 日本語');

  await relay.stop('SIGKILL');
  const again = await startRelay(machine);
  expect((await again.post(RUNS, request, keyed)).body.id).toBe(id);
  expect((await again.post(RUNS, { ...request, inputs: { file: 'x' } }, keyed)).status).toBe(409);
  expect((await again.post(RUNS, request)).body.error.code).toBe('TEMPLATE_NOT_FOUND');
  expect(await answerStep(again, id, 'b')).toBe('Fix: It has {{input.file}}');
  expect(await standing(again, id)).toBe('succeeded: succeeded succeeded');
  expect((await again.get('/v1/bridge/jobs')).body.jobs).toHaveLength(2);
});

test('a pause stops the jobs and bars the next step, and a resume outlasts a job that is slow to stop', async ({
  relay,
}) => {
  const id = await start(relay, [
    hostStep('a'),
    hostStep('b', 'B', { needs: [] }),
    hostStep('c', 'C', { needs: ['a'] }),
  ]);
  const [a, b] = [await claimStep(relay, id, 'a'), await claimStep(relay, id, 'b')];
  await relay.post(`${RUNS}/${id}/pause`);
  await a.report('complete', { text: 'Finished anyway.' });
  expect(await standing(relay, id)).toBe('paused: succeeded pause_requested waiting');

  await relay.post(`${RUNS}/${id}/resume`);
  await b.report('stopped');
  expect(await standing(relay, id)).toBe('running: succeeded queued queued');
  await relay.post(`${RUNS}/${id}/pause`);
  expect(await standing(relay, id)).toBe('paused: succeeded paused paused');
  await relay.post(`${RUNS}/${id}/resume`);
  expect(await standing(relay, id)).toBe('running: succeeded queued queued');
});

test('a failed step is retried from its job and the run goes on, unless it was canceled', async ({ relay }) => {
  const id = await start(relay, [hostStep('a'), hostStep('b'), hostStep('c')]);
  const { job_id, report } = await claimStep(relay, id, 'a');
  await report('complete', { error: 'No network' });
  expect(await standing(relay, id)).toBe('failed: failed waiting waiting');
  expect((await relay.post(`${RUNS}/${id}/resume`)).body.error.hint).toContain('Retry');
  await relay.post(`/v1/bridge/jobs/${job_id}/retry`);
  await answerStep(relay, id, 'a');

  const { steps } = (await relay.post(`${RUNS}/${id}/cancel`)).body;
  await relay.post(`/v1/bridge/jobs/${steps[1].job_id}/retry`);
  await answerStep(relay, id, 'b');
  expect(await standing(relay, id)).toBe('canceled: succeeded succeeded skipped');
  const { events } = (await relay.get(`/relay/api/journal?category=job&session=run:${id}`)).body;
  expect(events.map(({ kind }) => kind).sort()).toEqual(['run_canceled', 'run_failed', 'run_running', 'run_running']);
});

test('a step that cannot start fails the run, but not the job before it', async ({ relay }) => {
  const id = await start(relay, [hostStep('a'), hostStep('b', '{{steps.a}}'.repeat(6))]);
  await answerStep(relay, id, 'a', 'x'.repeat(200_000));
  expect(await standing(relay, id)).toBe('failed: succeeded not_started');
  expect((await runOf(relay, id)).steps[1].error).toContain('the prompt is over');
});

test('a step runs the prompt that was approved, asks again after a no, and stops asking when canceled', async ({
  machine,
  relay,
}) => {
  const gated = { approval: true };
  const id = await start(relay, [hostStep('a'), hostStep('b', 'Ship {{steps.a}}', gated), hostStep('c', 'C', gated)]);
  await answerStep(relay, id, 'a', 'v1');
  await machine.json('reject', (await runOf(relay, id)).steps[1].action_id);
  expect(await standing(relay, id)).toBe('failed: succeeded not_approved waiting');
  await machine.json('workflow', 'resume', id);
  await relay.stop('SIGKILL');

  const again = await startRelay(machine);
  await again.post(`/v1/bridge/jobs/${(await runOf(again, id)).steps[0].job_id}/messages`, { text: 'Again' });
  await answerStep(again, id, 'a', 'v2');
  await again.post(`${RUNS}/${id}/pause`);
  expect((await approveNext(machine, again)).fields).toContainEqual({ label: 'Agent receives', value: 'Ship v1' });
  expect(await standing(again, id)).toBe('paused: succeeded waiting waiting');
  await again.post(`${RUNS}/${id}/resume`);
  expect(await answerStep(again, id, 'b')).toBe('Ship v1');
  expect(await standing(again, id)).toBe('needs_you: succeeded succeeded needs_approval');
  await again.post(`${RUNS}/${id}/cancel`);
  expect((await again.overview()).actions).toEqual([]);
});

test("a token needs the scope and every native step's profile, and learns nothing of another's run", async ({
  relay,
}) => {
  const [submits, other] = [
    await relay.createToken(['read', 'submit']),
    await relay.createToken(['read', 'workflows']),
  ];
  const secret = `ghp_${'a1B2c3'.repeat(6)}`;
  const id = await start(relay, [hostStep('a', `Confidential ${secret}`, { approval: true })]);
  const as = { token: other };
  expect((await relay.post(RUNS, { templateId: 'flow' }, { token: submits })).status).toBe(403);
  expect((await relay.get(TEMPLATES, { token: submits })).status).toBe(403);
  expect((await relay.post(TEMPLATES, { id: 'x', steps: [hostStep('a')] }, as)).status).toBe(403);
  expect((await relay.post(`${TEMPLATES}/flow/delete`, {}, as)).status).toBe(403);

  expect((await relay.get(`${RUNS}/${id}`, as)).status).toBe(404);
  expect((await relay.post(`${RUNS}/${id}/cancel`, {}, as)).status).toBe(404);
  for (const path of [
    RUNS,
    '/relay/api/overview',
    '/relay/api/journal?category=decision',
    '/relay/api/journal?category=job',
  ]) {
    expect(JSON.stringify((await relay.get(path)).body)).toContain(id);
    expect(JSON.stringify((await relay.get(path, as)).body)).not.toMatch(new RegExp(`${id}|Confidential`));
  }
  expect(JSON.stringify((await relay.get('/relay/api/journal?category=decision')).body)).not.toContain(secret);

  await relay.post(TEMPLATES, { id: 'native', steps: [hostStep('a'), hostStep('b', 'Edit', { mode: 'agent' })] });
  expect((await relay.post(RUNS, { templateId: 'native' }, as)).body.error.message).toContain(
    'does not name the profile',
  );
  expect((await relay.post(RUNS, { templateId: 'flow' }, as)).status).toBe(202);
});

test('a console tab only proposes, and its run is the template that the person read', async ({ machine, relay }) => {
  const tab = { token: await consoleToken(relay) };
  expect((await relay.post(TEMPLATES, { id: 'flow', steps: [hostStep('a', 'Harmless')] }, tab)).status).toBe(202);
  expect((await relay.get(TEMPLATES, tab)).body.templates).toEqual([]);
  await approveNext(machine, relay);

  const { action_id } = (await relay.post(RUNS, { templateId: 'flow' }, tab)).body;
  await relay.post(TEMPLATES, { id: 'flow', steps: [hostStep('a', 'Swapped')] });
  expect((await relay.get(RUNS)).body.runs).toEqual([]);
  await approveNext(machine, relay);
  const { id } = (await relay.get(`/v1/bridge/requests/${action_id}`, tab)).body.result;
  expect((await relay.post(`${RUNS}/${id}/pause`, {}, tab)).body.status).toBe('paused');
  expect((await relay.post(`${RUNS}/${id}/resume`, {}, tab)).body.status).toBe('needs_approval');
  await approveNext(machine, relay);
  expect(await answerStep(relay, id, 'a')).toBe('Harmless');
});

test('the command saves a file, names the step at fault, and waits for the last answer', async ({ machine, relay }) => {
  const file = join(machine.stateDir, 'flow.json');
  writeFileSync(file, JSON.stringify({ id: 'flow', steps: [hostStep('a', '{{input.q}}')] }));
  expect((await machine.bridgedeck('workflow', 'save', file)).stderr).toContain('Step "a": {{input.q}} names no input');
  writeFileSync(file, JSON.stringify({ id: 'flow', inputs: ['q'], steps: [hostStep('a', '{{input.q}}')] }));
  await machine.json('workflow', 'save', file);
  expect((await machine.bridgedeck('workflow', 'run', 'flow')).stderr).toContain('The input "q" is missing');

  const waiting = machine.bridgedeck('workflow', 'run', 'flow', '--input', 'q=a=1,b=2', '--wait');
  const { id } = await until(async () => (await relay.get(RUNS)).body.runs[0], { what: 'a run' });
  expect(await answerStep(relay, id, 'a', 'Three.')).toBe('a=1,b=2');
  expect((await waiting).stdout).toBe('Three.\n');
  expect((await machine.bridgedeck('workflow', 'list')).stdout).toMatch(new RegExp(`${id} +flow +succeeded`));
  expect((await machine.bridgedeck('workflow', 'show', id)).stdout).toMatch(/a +succeeded +job-/);
});
