import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HOUR } from '../shared/time.ts';
import * as anthropic from './rig/anthropic/mock.ts';
import * as claude from './rig/anthropic/replies.ts';
import { installClaudeCode } from './rig/claude-code.ts';
import { installCodex } from './rig/codex.ts';
import { writeConfig } from './rig/jobs.ts';
import { Machine } from './rig/machine.ts';
import * as openai from './rig/openai/mock.ts';
import * as codex from './rig/openai/replies.ts';
import { startRelay } from './rig/relay.ts';
import { until } from './rig/until.ts';
import { approveNext, runReaches, TEMPLATES } from './rig/workflows.ts';

const TEMPLATE = {
  id: 'notes',
  inputs: ['file'],
  steps: [
    { id: 'draft', profile: 'main', prompt: 'Draft {{input.file}}' },
    { id: 'extend', profile: 'main', prompt: 'Extend it. So far: {{steps.draft}}' },
    { id: 'sign', profile: 'main', prompt: 'Sign it off. So far: {{steps.extend}}', approval: true },
  ],
};

const addLine = (after: string, line: string) =>
  codex.callTool(
    'apply_patch',
    `*** Begin Patch\n*** Update File: notes.txt\n@@\n ${after}\n+${line}\n*** End Patch\n`,
  );

test('three steps edit a file, through a limit that moves them to the other vendor and two crashes', async () => {
  await using machine = new Machine();
  const file_path = join(machine.project, 'notes.txt');
  const claudeApi = machine.own(await anthropic.startAnthropicMock());
  const codexApi = machine.own(await openai.startOpenAiMock());
  claudeApi.respond = anthropic.inOrder(
    claude.callTool('Write', { file_path, content: 'one\n' }),
    claude.say('Drafted.'),
    claude.callTool('Write', { file_path, content: 'one\ntwo\n' }),
    claude.subscriptionLimit(new Date(Date.now() + HOUR)),
  );
  codexApi.respond = openai.inOrder(addLine('two', 'three'), codex.say('Extended.'));
  installClaudeCode(machine, claudeApi, 'subscription');
  installCodex(machine, codexApi, 'subscription');
  writeConfig(machine, { profiles: { main: { worker: 'claude-code', fallbacks: ['codex'] } } });
  let relay = await startRelay(machine, ['--no-desktop-notify']);
  async function crash() {
    await relay.stop('SIGKILL');
    relay = await startRelay(machine, ['--no-desktop-notify']);
  }

  await relay.post(TEMPLATES, TEMPLATE);
  const { id } = await machine.json('workflow', 'run', 'notes', '--input', 'file=notes.txt');
  await runReaches(relay, id, 'needs_you');
  expect(codexApi.requests.find(openai.isTurn)?.text).toContain('Extend it. So far: Drafted.');

  await crash();
  codexApi.respond = () => new Promise(() => {});
  await approveNext(machine, relay, 'workflow_step');
  await until(() => codexApi.requests.some(({ text }) => text.includes('Sign it off. So far: Extended.')));

  // What a step did before a crash is not known, so it is the person who retries it.
  await crash();
  const { steps } = await runReaches(relay, id, 'failed');
  expect(steps.map(({ status }) => status)).toEqual(['succeeded', 'succeeded', 'interrupted']);
  codexApi.respond = openai.inOrder(addLine('three', 'four'), codex.say('Signed.'));
  await machine.json('job', 'retry', steps[2].job_id);
  await runReaches(relay, id, 'succeeded');

  expect(readFileSync(file_path, 'utf8')).toBe('one\ntwo\nthree\nfour\n');
  const { jobs } = (await relay.get('/v1/bridge/jobs?order=asc')).body;
  expect(jobs.map(({ title, route, attempts }) => [title, route.worker, attempts])).toEqual([
    ['notes: draft', 'claude-code', 1],
    ['notes: extend', 'codex', 2],
    ['notes: sign', 'codex', 2],
  ]);
  expect([...claudeApi.violations, ...codexApi.violations]).toEqual([]);
});
