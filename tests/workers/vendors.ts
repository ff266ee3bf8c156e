import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { claudeCodeWorker } from '../../bridge-server/agents/claude-code/worker/index.ts';
import { codexWorker } from '../../bridge-server/agents/codex/worker/index.ts';
import { startAnthropicMock } from '../rig/anthropic/mock.ts';
import * as anthropic from '../rig/anthropic/replies.ts';
import { installClaudeCode } from '../rig/claude-code.ts';
import { installCodex } from '../rig/codex.ts';
import type { Machine } from '../rig/machine.ts';
import { startOpenAiMock } from '../rig/openai/mock.ts';
import * as openai from '../rig/openai/replies.ts';
import { workerOn } from './harness.ts';

export function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** Has the mock give these replies in turn, and then say "Done." */
function replying<Reply>(api: { respond(request: never): unknown }, done: Reply) {
  return (...replies: Reply[]) => {
    api.respond = () => replies.shift() ?? done;
  };
}

/** Claude Code on a plan, with its worker and what a test needs in order to treat both vendors alike. */
export async function claudeCodeOn(machine: Machine) {
  const api = machine.own(await startAnthropicMock());
  installClaudeCode(machine, api, 'subscription');
  return {
    api,
    worker: workerOn(machine, claudeCodeWorker),
    otherModel: 'claude-haiku-5-5',
    reply: replying<anthropic.Reply>(api, anthropic.say('Done.')),
    say: anthropic.say,
    limit: anthropic.subscriptionLimit,
    refuse: anthropic.invalidRequest,
    calls: (name: string, ...inputs: object[]) => ({
      content: inputs.flatMap((input) => anthropic.callTool(name, input).content),
    }),
    shell: (command: string) => anthropic.callTool('Bash', { command }),
    create: (name: string, content: string) =>
      anthropic.callTool('Write', { file_path: join(machine.project, name), content }),
    offered: () => api.requests.at(-1)?.tools.map(({ name }) => name),
    signOut: () => delete machine.env.CLAUDE_CODE_OAUTH_TOKEN,
  };
}

/** The same for Codex. */
export async function codexOn(machine: Machine) {
  const api = machine.own(await startOpenAiMock(() => openai.say('Done.')));
  installCodex(machine, api, 'subscription');
  type Tool = { name?: string; type?: unknown; tools?: Tool[] };
  const namesOf = (tools: Tool[]): unknown[] =>
    tools.flatMap((tool) => (tool.tools ? namesOf(tool.tools) : (tool.name ?? tool.type)));
  return {
    api,
    worker: workerOn(machine, codexWorker),
    otherModel: 'gpt-6-luna',
    reply: replying<openai.Reply>(api, openai.say('Done.')),
    say: openai.say,
    limit: openai.usageLimit,
    refuse: openai.invalidRequest,
    calls: (name: string, ...inputs: object[]) => ({
      output: inputs.flatMap((input) => openai.callTool(name, input).output),
    }),
    shell: (cmd: string) =>
      openai.callTool('exec_command', { cmd, sandbox_permissions: 'require_escalated', justification: 'For the job' }),
    create: (name: string, content: string) =>
      openai.callTool('apply_patch', `*** Begin Patch\n*** Add File: ${name}\n+${content}*** End Patch`),
    /** Newer models are given their tools among the input. */
    offered() {
      const { tools = [], input = [] } = api.requests.at(-1) ?? {};
      return namesOf([...tools, ...input.flatMap((item) => (Array.isArray(item.tools) ? item.tools : []))]);
    },
    signOut: () => rmSync(join(machine.codexDir, 'auth.json')),
    useEndpoint: (url: string) => installCodex(machine, { ...api, url }, 'custom-provider'),
  };
}

export const VENDORS = [
  { command: 'claude', on: claudeCodeOn },
  { command: 'codex', on: codexOn },
];
