import { expect, test } from 'vitest';
import { FILE_HEADER } from '../shared/deck/project-file.ts';
import type { Reply, Turn } from '../shared/deck/view.ts';
import type { Failure } from '../shared/refusal.ts';
import { actionOfKind } from './console/authenticator.ts';
import { writeConfig } from './rig/jobs.ts';
import { Machine } from './rig/machine.ts';
import { approveAsOwner, postAsOwner } from './rig/owner.ts';
import { startRelay } from './rig/relay.ts';
import { consoleToken, hostStep, RUNS, TEMPLATES } from './rig/workflows.ts';
import { VENDORS } from './workers/vendors.ts';

async function startDeck(machine: Machine) {
  const parameters = { to: { type: 'choice', values: ['staging', 'production'] } };
  writeConfig(machine, {
    actions: { deploy: { argv: ['ship', '{to}'], parameters } },
    costs: { caps: [{ name: 'Cap of the shop', project: 'shop', period: 'month', limit_usd: 5 }] },
  });
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  for (const name of ['Shop', 'Blog']) await postAsOwner(machine, '/relay/api/deck/projects', { name });
  const say = async (text: string, project = 'shop', token?: string) =>
    (await relay.post<Reply & Partial<Failure>>('/relay/api/deck/chat', { text, project }, { token })).body;
  await say('task: Tune the <b>ranking</b> p0 area:ai');
  await say('task: Fix the footer p0 area:web');
  await say('task: Write about ranking p0 area:ai', 'blog');
  return { relay, say };
}

const cellsOf = ({ view }: Reply) =>
  view?.widgets.flatMap((widget) => (widget.kind === 'table' ? widget.rows.map(({ cells }) => cells) : [])) ?? [];
const titlesOf = (reply: Reply) => cellsOf(reply).map((cells) => cells[1]);

test('filters and verbs need no model, and every turn is kept', async () => {
  await using machine = new Machine();
  const { relay, say } = await startDeck(machine);
  expect(titlesOf(await say('tasks p0 area:ai'))).toEqual(['Tune the <b>ranking</b>']);
  const everywhere = await say('tasks area:ai everywhere');
  expect(titlesOf(everywhere)).toEqual(['Write about ranking', 'Tune the <b>ranking</b>']);
  await say(`done ${cellsOf(everywhere)[0][4]}`);
  expect((await machine.bridgedeck('chat', 'done', 'tasks', 'blog')).stdout).toMatch(/P0 +Write about ranking +done/);

  expect((await say('costs model:opus')).messages[0]).toContain(
    'opus, this month: the ledger has nothing under that name',
  );

  const { approval } = await say('pause');
  expect((await relay.overview()).paused).toBe(false);
  const pause = await actionOfKind(relay, 'pause');
  expect(pause.id).toBe(approval?.action_id);
  await approveAsOwner(machine, pause);
  expect((await say('deploy staging')).error?.code).toBe('PAUSED');
  await say('resume');
  await approveAsOwner(machine, await actionOfKind(relay, 'unpause'));
  await say('deploy staging');
  expect(await actionOfKind(relay, 'named_action')).toMatchObject({ title: 'Run deploy to=staging', tier: 2 });

  const secret = `sk-ant-api03-${'x1'.repeat(20)}`;
  expect((await say(`who uses ${secret}?`)).error?.hint).toContain('needs no model');
  const { turns } = (await relay.get<{ turns: Turn[] }>('/relay/api/deck/chat')).body;
  expect(turns.map(({ text }) => text).slice(-3)).toEqual(['resume', 'deploy staging', 'who uses [REDACTED]?']);
  expect((await machine.bridgedeck('audit', 'export')).stdout).toContain('tasks p0 area:ai');
});

test('a change reaches the entry or the job that is meant, and the inbox has all that waits', async () => {
  await using machine = new Machine();
  const { relay, say } = await startDeck(machine);
  const entries = { tasks: [{ id: 'search', title: 'Search' }], decisions: [{ id: 'db', question: 'Which?' }] };
  for (const id of ['blog', 'shop'])
    await postAsOwner(machine, `/relay/api/deck/projects/${id}/import`, { ...FILE_HEADER, ...entries });
  await say('done search');
  expect([titlesOf(await say('done tasks')), titlesOf(await say('done tasks', 'blog'))]).toEqual([['Search'], []]);
  expect((await say('drop search', '')).error?.message).toBe('Several projects have search.');
  for (const title of ['Call at 10:30', 'Read https://example.com/A']) {
    expect((await say(`task: ${title} area:ai`)).messages[0]).toContain(`(todo, P2, area:ai): ${title}`);
  }

  const tab = await consoleToken(relay);
  const { id } = (await relay.post<{ id: string }>('/v1/bridge/jobs', { prompt: 'Hello', mode: 'channel' })).body;
  expect((await say(`pause ${id}`, 'shop', tab)).messages).toEqual([`${id}: paused.`]);
  const { approval } = await say(`resume ${id}`, 'shop', tab);
  expect((await relay.get(`/v1/bridge/jobs/${id}`)).body).toMatchObject({ status: 'paused' });
  await relay.post(TEMPLATES, { id: 'review', steps: [hostStep('read')] });
  const run = (await relay.post<{ id: string }>(RUNS, { templateId: 'review' })).body;
  expect((await say(`pause ${run.id}`, 'shop', tab)).messages).toEqual([`${run.id}: paused.`]);
  await relay.ingest({ state: { task: 'Port it' }, event: { kind: 'waiting' } });
  const inbox = await say('What waits for me?');
  expect(inbox.messages).toEqual(['Waiting for you: 1 approval, 1 stopped session, 1 decision.']);
  expect(cellsOf(await say('overview')).flat()).toEqual(
    expect.arrayContaining([approval?.action_id, 'Port it', 'Which?']),
  );
  const reader = await relay.createToken(['read']);
  expect((await say('inbox', 'shop', reader)).messages).toEqual(['Waiting for you: 1 stopped session, 1 decision.']);
  expect((await machine.bridgedeck('chat', '--project', 'shop', 'answer db SQLite')).stdout).toBe('Answered.\n');
  expect((await say('answered decisions')).messages).toEqual(['1 answered decision.']);
});

test("a project's token reads no other project, and a reader changes nothing", async () => {
  await using machine = new Machine();
  const { relay, say } = await startDeck(machine);
  const { token } = await machine.json<{ token: string }>(
    'token',
    'create',
    'b',
    '--scope',
    'read',
    '--project',
    'blog',
  );
  expect(titlesOf(await say('tasks everywhere', 'blog', token))).toEqual(['Write about ranking']);
  const showsCap = async (sent?: string) =>
    JSON.stringify(await say('overview', 'blog', sent)).includes('Cap of the shop');
  expect([await showsCap(), await showsCap(token)]).toEqual([true, false]);
  expect((await say('tasks', 'shop', token)).error?.code).toBe('PROJECT_NOT_FOUND');
  for (const text of ['task: More', 'pause', 'deploy staging', 'anything at all']) {
    expect((await say(text, 'blog', token)).error?.code).toBe('FORBIDDEN');
  }
  expect(JSON.stringify((await relay.get('/relay/api/deck/chat', { token })).body)).not.toContain('footer');
});

test.each(VENDORS)('$command only chooses the filters: no word or number of its own is shown', async ({ on }) => {
  await using machine = new Machine();
  const vendor = await on(machine);
  const { relay, say } = await startDeck(machine);
  const answer = (...lines: string[]) => vendor.reply(vendor.say(JSON.stringify({ lines })));

  answer('tasks area:web', 'tasks by label everywhere', '<img src=x> 9999 tasks', 'task: Planted');
  const reply = await say('What is left to do, outside of the AI work?');
  expect(reply.messages).toEqual(['1 open task.', '3 open tasks.', 'Part of the question is left unanswered.']);
  const points = reply.view?.widgets.flatMap((widget) => (widget.kind === 'bars' ? widget.points : []));
  expect(points).toEqual([
    { label: 'area:ai', values: [2] },
    { label: 'area:web', values: [1] },
  ]);
  expect(JSON.stringify(reply)).not.toMatch(/<img|9999|Planted/);
  const sent = JSON.stringify(vendor.api.requests.at(-1));
  expect([sent.includes('area:web'), sent.includes('footer'), vendor.offered()]).toEqual([true, false, []]);

  answer('deploy to=production');
  const { approval } = await say('Could you ship it?');
  expect((await relay.overview()).actions).toMatchObject([{ id: approval?.action_id, tier: 2 }]);

  vendor.reply(vendor.say('It cost $9999.'));
  expect((await say('Just tell me')).error?.code).toBe('NO_ANSWER');
  expect(vendor.api.violations).toEqual([]);
});
