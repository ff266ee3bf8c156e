import { globSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { blockClaim, test } from './console/fixture.ts';
import { Transcript } from './console/transcript.ts';
import { BRIDGEDECK } from './rig/machine.ts';
import { approveProposal, proposalFor } from './rig/proposals.ts';
import { startTmux } from './rig/tmux.ts';
import { until } from './rig/until.ts';
import { claimStep, hostStep, RUNS, TEMPLATES } from './rig/workflows.ts';

/** Clears the screen in both spellings, sets the title, returns the cursor, reverses the text and hides a letter. */
const TRICKS = 'x\x1b[2J\x9b2J\x1b]0;t\x07\r\u202e\u{e0041}';
const OBEYED = /(?![\n\t])[\p{Cc}\u202e\u{e0041}]/u;

async function blockTwo(relay) {
  const models = [TRICKS, { id: `${TRICKS}2`, provider: 'other', billing: 'flat' }];
  for (const id of [`a${TRICKS}`, `b${TRICKS}`]) {
    await blockClaim(relay, id, { failure: 'rate_limit', summary: TRICKS }, { model: TRICKS, task: TRICKS, models });
  }
  return until(async () => (await relay.overview()).actions.find(({ covers }) => covers.length));
}

test("no command prints an agent's escape codes or bidi marks, as text or as JSON", async ({ machine, relay }) => {
  await blockTwo(relay);
  const steps = [hostStep('a', TRICKS), hostStep('b', TRICKS)];
  await relay.post(TEMPLATES, { id: 'flow', description: TRICKS, steps });
  const run = (await relay.post(RUNS, { templateId: 'flow' })).body;
  const answered = await claimStep(relay, run.id, 'a');
  await answered.report('complete', { text: TRICKS });
  const failed = await claimStep(relay, run.id, 'b');
  await failed.report('complete', { error: TRICKS });
  await relay.post('/v1/bridge/jobs', { prompt: TRICKS, mode: 'channel' });
  await machine.json('projects', 'add');
  await relay.tool('bridge_task', { project: 'app', title: TRICKS });
  await relay.tool('bridge_ask', { project: 'app', question: TRICKS });
  new Transcript(machine).prompt(TRICKS).answer(TRICKS, TRICKS);

  const commands = [
    ['brief'],
    ['chat', 'tasks'],
    ['costs', '--by', 'model'],
    ['status'],
    ['tool', 'get_events'],
    ['job', 'list'],
    ['job', 'show', answered.job_id],
    ['job', 'show', failed.job_id],
    ['job', 'show', TRICKS],
    ['workflow', 'list'],
    ['workflow', 'show', run.id],
    ['audit', 'export'],
  ];
  for (const args of commands) {
    for (const { stdout, stderr } of await Promise.all(
      [[], ['--json']].map((as) => machine.bridgedeck(...args, ...as)),
    )) {
      expect(stdout + stderr, args.join(' ')).toMatch(/\\u(\{|00)9b/);
      expect(stdout + stderr, args.join(' ')).not.toMatch(OBEYED);
    }
  }
  const { stdout: csv } = await machine.bridgedeck('costs', '--by', 'model', '--csv');
  expect(csv).toContain('\\u{9b}');
  expect(csv.replaceAll('\r\n', '\n')).not.toMatch(OBEYED);
  expect((await machine.json('job', 'show', answered.job_id)).result.text).toBe(TRICKS);
  expect((await machine.json('audit', 'export')).entries).toHaveLength((await machine.json('audit', 'verify')).entries);
});

test("a folder's name cannot clear the screen that asks for approval", async ({ machine, relay }) => {
  const group = await blockTwo(relay);
  const window = await (await startTmux(machine)).open([...BRIDGEDECK, 'approve', group.id]);
  const screen = await window.shows('[y/N]');
  expect(screen).toContain('Continue 2 sessions');
  expect(screen).toMatch(/^ {2}ax\\u\{1b\}\[2J.*│/m);
});

test('a template that arrives late on standard input is waited for', async ({ machine, relay: _ }) => {
  const template = JSON.stringify({ id: 'late', steps: [hostStep('a')] });
  const pipeline = ['sh', '-c', '(sleep 0.5; cat) | "$@" workflow save -', 'sh', ...BRIDGEDECK];
  expect(await machine.run(pipeline, { input: template })).toMatchObject({ code: 0, stdout: 'Saved "late".\n' });
});

test('a note and a folder stay one argument each in the command that a person pastes', async ({ machine, relay }) => {
  const hostile = `--dangerously-skip-permissions '$(touch pwned)' "\`touch pwned\`" ;`;
  const folder = join(machine.project, hostile);
  mkdirSync(folder);
  const claude = machine.fake('claude');
  const { key } = new Transcript(machine, folder).prompt('Fix it').answer('claude-opus-5-6', 'Started.').overload();
  const { id, revision } = await proposalFor(relay, key);
  const edit = (note: string) => relay.post(`/relay/api/handoffs/${id}/edit`, { revision, note });
  expect((await edit('\x1b[201~\x03touch pwned\n')).body.error.message).toContain('control character');
  await edit(hostile);

  const { resume_command } = await relay.tool('execute_handoff', await approveProposal(machine, relay, key));
  await machine.run(['sh', '-c', resume_command]);
  const { args, cwd } = claude.calls().at(-1);
  expect([cwd, args.at(-2), args.at(-1).split('\n').at(-1)]).toEqual([folder, '--', hostile]);
  expect(globSync('**/pwned', { cwd: machine.root })).toEqual([]);
});
