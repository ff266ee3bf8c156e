import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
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

/**
 * Installs both real CLIs, with models that answer "Run TASK" by one shell command, which leaves a line in a log.
 * Gives the function that lists the commands that ran and the terminals that were opened.
 */
export async function installAgents(machine: Machine, witness: Witness): Promise<() => string[]> {
  const log = join(machine.root, 'commands.log');

  function commandFor(conversation: string): string | undefined {
    witness.saw('model call');
    const [, verb, task] = /\b(Run|Answer) (task-[\w-]+)/.exec(conversation) ?? [];
    const command = `echo ${task} >> ${log}`;
    if (!task || conversation.includes(command)) return undefined;
    witness.effects.push(`A model was given ${task}`);
    return verb === 'Run' ? command : undefined;
  }

  const claudeApi = await startAnthropicMock(({ text }) => {
    claudeApi.requests.length = 0;
    const command = commandFor(text);
    return command ? anthropic.callTool('Bash', { command }) : anthropic.say('Done.');
  });
  const codexApi = await startOpenAiMock(({ text }) => {
    codexApi.requests.length = 0;
    const cmd = commandFor(text);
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
        argv: ['sh', '-c', `echo "$0" >> ${log}; sleep 0.2`, '{task}'],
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
