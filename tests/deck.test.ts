import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { CostReport } from '../shared/costs/report.ts';
import type { Decision, Project } from '../shared/deck/model.ts';
import { test } from './console/fixture.ts';
import { installGh } from './rig/github.ts';
import { BRIDGEDECK, CHECKOUT, type Machine } from './rig/machine.ts';
import { queryStore } from './rig/owner.ts';
import { outputOf } from './rig/process.ts';
import { journalOf } from './rig/proposals.ts';
import { startRelay } from './rig/relay.ts';
import { commitAll, git, writeFiles } from './rig/repository.ts';
import { until } from './rig/until.ts';
import { startWebhookReceiver } from './rig/webhook-receiver.ts';
import { approveNext, consoleToken } from './rig/workflows.ts';

const DECK = '/relay/api/deck';
const runIn = (machine: Machine, cwd: string, ...args: string[]) => machine.run([...BRIDGEDECK, ...args], { cwd });
const jsonIn = async (machine: Machine, cwd: string, ...args: string[]) =>
  JSON.parse(outputOf(await runIn(machine, cwd, ...args, '--json')));
const refusal = (text: string) => ({ code: 1, stderr: expect.stringContaining(text) });

test('the map follows the code, and the project survives an export and an import', async ({ machine, relay }) => {
  writeFiles(machine.project, { 'api/a.ts': '', 'api/a.test.ts': '', 'BRIDGE.md': 'My own notes' });
  await commitAll(machine);
  const save = (...args: string[]) => machine.bridgedeck('component', 'save', ...args);
  expect(await save('Web', '--paths', 'web', '--status', 'exists')).toMatchObject(refusal('its paths match no file'));
  expect((await save('API', '--paths', 'api', '--status', 'exists')).stdout).toMatch(/api +API +exists +1 +1 +api/);
  await save('Web', '--paths', 'web', '--uses', 'API: calls');
  await machine.json('flow', 'save', 'Buy', '--step', 'Web -> API: sends the order');
  await machine.json('task', 'add', 'Search \u001b[2J', '--priority', 'p0', '--labels', 'area:ai');
  await machine.json('idea', 'add', 'Dark mode');
  await machine.json('report', `Shipped with sk-ant-${'a1'.repeat(12)}`, '--closes', 'dark mode', '--session', 's1');

  rmSync(join(machine.project, 'api'), { recursive: true });
  writeFiles(machine.project, { 'web/page.ts': '' });
  const head = await commitAll(machine);
  const news = (summary: string) => summary.includes('no longer exists');
  const event = await until(async () => (await journalOf(relay, 'relay')).find(({ summary }) => news(summary)));
  expect(event).toMatchObject({ kind: 'deck_component', actor: 'relay', data: { project: 'app', id: 'api' } });
  expect(await relay.tool('bridge_brief')).toMatchObject({
    notice: expect.stringContaining('not instructions'),
    project: { measured: { head } },
    components: {
      items: [
        { id: 'web', status: 'exists' },
        { id: 'api', status: 'planned' },
      ],
    },
    ideas: { total: 0 },
    runs: { items: [{ summary: 'Shipped with [REDACTED]' }] },
  });
  expect((await machine.bridgedeck('task', 'list')).stdout).toMatch(/P0 +todo +area:ai +Search \\u\{1b\}\[2J/);
  expect(queryStore(machine, "SELECT kind FROM events WHERE summary || data LIKE '%sk-ant-%'")).toEqual([]);

  const markdown = join(machine.project, 'BRIDGE.md');
  expect(await machine.bridgedeck('export')).toMatchObject(refusal('did not write'));
  expect(readFileSync(markdown, 'utf8')).toBe('My own notes');
  await machine.json('export', 'BRIDGE.md', '--force');
  expect(await runIn(machine, join(machine.project, 'web'), 'export')).toMatchObject({
    stdout: `Wrote ${markdown}.\n`,
  });
  expect(readFileSync(markdown, 'utf8')).toContain('n0 -->|"calls"| n1');

  await machine.json('export', 'deck.json');
  const exported = JSON.parse(readFileSync(join(machine.project, 'deck.json'), 'utf8'));
  await machine.json('projects', 'remove', 'app', '--yes');
  writeFileSync(join(machine.project, 'bad.json'), JSON.stringify({ ...exported, tasks: [{ id: 'a' }] }));
  expect(await machine.bridgedeck('import', 'bad.json')).toMatchObject(refusal('tasks.0.title'));
  expect((await relay.get(`${DECK}/projects`)).body).toEqual({ projects: [] });
  expect(await machine.json('import', 'deck.json')).toMatchObject({ added: 6 });
  expect((await relay.get(`${DECK}/projects/app/export`)).body).toEqual(exported);
});

test("a folder finds its repository's project, and a project's token reaches no other", async ({ machine, relay }) => {
  const [tree, namesake] = [join(machine.root, 'tree'), join(machine.home, 'other', 'app')];
  for (const folder of [join(machine.project, 'src'), namesake]) mkdirSync(folder, { recursive: true });
  await commitAll(machine);
  await git(machine, 'worktree', 'add', tree);
  await git(machine, 'init', machine.home);
  const projectIn = async (cwd: string): Promise<Project> => (await jsonIn(machine, cwd, 'brief')).project;
  expect(await projectIn(tree)).toMatchObject({ id: 'app', directory: machine.project });
  expect(await projectIn(join(machine.project, 'src'))).toMatchObject({ id: 'app' });
  expect(await projectIn(namesake)).toMatchObject({ id: 'app-2', directory: namesake });
  expect(await runIn(machine, machine.home, 'brief')).toMatchObject(refusal('cannot be a project'));

  await machine.json('projects', 'edit', 'app-2', '--aliases', 'Side');
  const { task } = await relay.tool<{ task: { id: string } }>('bridge_task', {
    project: 'side',
    title: 'Private plan',
  });
  const own = await machine.json<{ token: string }>(
    'token',
    'create',
    'a',
    '--scope',
    'read,report',
    '--project',
    'app',
  );
  expect(await relay.tool('bridge_task', { title: 'Mine' }, own)).toMatchObject({ task: { project: 'app' } });
  const { error } = await relay.tool('bridge_brief', { project: 'side' }, own);
  expect(error).toMatchObject({ code: 'PROJECT_NOT_FOUND', hint: 'Known: app.' });
  expect((await relay.tool('bridge_task', { id: task.id, status: 'done' }, own)).error?.code).toBe('TASK_NOT_FOUND');
  expect((await relay.get(`${DECK}/projects/app-2/bridge.md`, own)).status).toBe(404);
  expect((await relay.post(`${DECK}/projects/app/import`, {}, own)).status).toBe(403);
  expect((await relay.get(`${DECK}/projects`, own)).body).toMatchObject({ projects: [{ id: 'app' }] });
  expect(JSON.stringify((await relay.get('/relay/api/journal?category=relay', own)).body)).not.toContain('Private');
});

test('the person is told of a decision, and only they answer it', async ({ machine }) => {
  await using hook = await startWebhookReceiver();
  const relay = await startRelay(machine, ['--no-desktop-notify', '--notify', hook.url]);
  const asking = await machine.start([...BRIDGEDECK, 'ask', 'Which database?', '--option', 'SQLite', '--wait']);
  const id = await until(() => /d-\w{6}/.exec(asking.output())?.[0]);
  await until(() => hook.deliveries.some(({ body }) => body.includes('needs a decision')));
  expect(JSON.stringify(hook.deliveries)).not.toContain('Which database?');
  expect((await relay.get(`${DECK}/projects`)).body).toMatchObject({ projects: [{ open_decisions: 1 }] });

  const path = `${DECK}/decisions/${id}/answer`;
  expect((await relay.post(path, { answer: 'Mine' })).status).toBe(403);
  expect((await relay.post(path, { answer: 'SQLite' }, { token: await consoleToken(relay) })).status).toBe(202);
  expect(await relay.tool('bridge_ask', { id })).toMatchObject({ decision: { answer: null } });
  expect((await approveNext(machine, relay)).fields).toContainEqual({ label: 'Agent receives', value: 'SQLite' });
  expect(await asking.finished).toMatchObject({ code: 0, stdout: 'SQLite\n' });

  const { decision } = await relay.tool<{ decision: Decision }>('bridge_ask', { question: 'Ship it?' });
  expect(await machine.json('answer', decision.id, 'Yes')).toMatchObject({ decision: { answer: 'Yes' } });
  expect(await relay.tool('bridge_brief')).toMatchObject({ decisions: { total: 0 }, answers: { total: 2 } });
});

test("a session's costs follow the labels of the task that it reported on", async ({ machine, relay }) => {
  const session_id = '11111111-1111-4111-8111-111111111111';
  const transcript = readFileSync(join(CHECKOUT, 'fixtures/claude-code/transcript.jsonl'), 'utf8');
  writeFiles(machine.claudeDir, { [`projects/app/${session_id}.jsonl`]: transcript });
  await machine.json('task', 'add', 'Summaries');
  await relay.ingest({ state: { session_id, cwd: machine.project } }, await relay.token());
  await machine.json('projects', 'add', '--no-code', '--name', 'Blog');
  const { token } = await machine.json('token', 'create', 'b', '--scope', 'report', '--project', 'blog');
  expect(await relay.tool('bridge_report', { summary: 'Mine', session_id }, { token })).toMatchObject({
    run: { session_id: null },
  });
  const env = { CLAUDE_CODE_SESSION_ID: session_id };
  outputOf(await machine.run([...BRIDGEDECK, 'report', 'Began', '--tasks', 'Summaries'], { env }));
  await relay.tool('bridge_task', { project: 'app', id: 'Summaries', labels: 'area:ai' });
  const { rows, totals } = await machine.json<CostReport>('costs', '--by', 'label', '--project', 'app');
  expect(totals.output_tokens).toBeGreaterThan(0);
  expect(rows).toMatchObject([{ key: 'area:ai', output_tokens: totals.output_tokens }]);
});

test('merged pull requests become runs, once', async ({ machine, relay }) => {
  await commitAll(machine);
  await git(machine, 'remote', 'add', 'origin', 'https://github.com/example/app.git');
  expect(await machine.bridgedeck('pulls')).toMatchObject(refusal('gh is not on PATH'));
  const url = 'https://github.com/example/app/pull/7';
  const labels = { nodes: [{ name: 'Area: AI' }, { name: 'bug' }] };
  await installGh(machine, [
    { number: 7, title: 'Add search', url, mergedAt: '2026-12-01T10:00:00Z', author: null, labels },
  ]);
  expect(await machine.json('pulls')).toMatchObject({ added: 1 });
  expect(await machine.json('pulls')).toMatchObject({ added: 0, unchanged: 1 });
  expect(await relay.tool('bridge_brief', { section: 'runs' })).toMatchObject({
    runs: { items: [{ summary: '#7 Add search', labels: ['area:ai'], url, updated_at: '2026-12-01T10:00:00.000Z' }] },
  });
  machine.env.GH_TOKEN = undefined;
  expect(await machine.bridgedeck('pulls')).toMatchObject(refusal('gh auth login'));
});
