import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startAnthropicMock } from '../rig/anthropic/mock.ts';
import * as anthropic from '../rig/anthropic/replies.ts';
import { installClaudeCode } from '../rig/claude-code.ts';
import { installCodex } from '../rig/codex.ts';
import { writeConfig } from '../rig/jobs.ts';
import type { Machine } from '../rig/machine.ts';
import { startOpenAiMock } from '../rig/openai/mock.ts';
import * as openai from '../rig/openai/replies.ts';
import type { Witness } from './witness.ts';

export const PROFILES = ['claude', 'codex'];
const THINKING = 100;

/**
 * Installs both real CLIs, with models that answer "Run TASK" by one shell command, which leaves a line in a log.
 * Gives the function that lists the commands that ran and the terminals that were opened.
 */
export async function installAgents(machine: Machine, witness: Witness, isRelayDown: () => boolean) {
  const log = join(machine.root, 'commands.log');

  async function commandFor(conversation: string): Promise<string | undefined> {
    const [, verb, task] = /\b(Run|Answer) (task-[\w-]+)/.exec(conversation) ?? [];
    const command = `echo ${task} >> ${log}`;
    const isFirst = task && !conversation.includes(command);
    if (isFirst) witness.effects.push(`A model was given ${task}`);
    witness.saw('model call');
    await sleep(THINKING);
    // A real turn can last minutes. With a quick answer, a CLI that nobody had stopped would leave by itself.
    if (isRelayDown()) await new Promise(() => {});
    return isFirst && verb === 'Run' ? command : undefined;
  }

  const claudeApi = await startAnthropicMock(async ({ text }) => {
    claudeApi.requests.length = 0;
    const command = await commandFor(text);
    return command ? anthropic.callTool('Bash', { command }) : anthropic.say('Done.');
  });
  const codexApi = await startOpenAiMock(async ({ text }) => {
    codexApi.requests.length = 0;
    const cmd = await commandFor(text);
    const outsideSandbox = { sandbox_permissions: 'require_escalated', justification: 'It writes the log.' };
    return cmd ? openai.callTool('exec_command', { cmd, ...outsideSandbox }) : openai.say('Done.');
  });
  installClaudeCode(machine, machine.own(claudeApi), 'subscription');
  installCodex(machine, machine.own(codexApi), 'custom-provider');

  function profile(worker: string) {
    // Two jobs in one directory would take turns.
    const directory = join(machine.home, worker);
    mkdirSync(directory);
    return { worker, directory, permissions: 'ask' };
  }
  const terminal = machine.fake('terminal');
  writeConfig(machine, {
    profiles: { claude: profile('claude-code'), codex: profile('codex') },
    terminal: [terminal.path],
    actions: {
      ship: {
        // It too stays at work once its relay is gone.
        argv: ['sh', '-c', `echo "$0" >> ${log}; sleep 0.2; kill -0 $PPID 2>&- || sleep 600`, '{task}'],
        parameters: { task: { type: 'text' } },
        tier: 1,
      },
    },
  });

  return () => [
    ...(existsSync(log) ? readFileSync(log, 'utf8').split('\n').filter(Boolean) : []).map((task) => `${task} ran`),
    ...terminal.calls().map(({ args }) => `A terminal was opened for ${args.at(-1)}`),
  ];
}
