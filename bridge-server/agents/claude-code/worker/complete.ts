import * as z from 'zod';
import type { ChatMessage, FunctionCall, Usage } from '../../../../shared/jobs/completion.ts';
import type { Launch } from '../../headless/cli.ts';
import type { Ending, Prompt, Voice } from '../../headless/driver.ts';
import { mustCall } from '../../headless/prompt.ts';
import { parseJson } from '../../json-lines.ts';
import { type Control, startControl, UNSAVED } from '../control.ts';
import { offerFunctions } from './functions.ts';
import {
  apiEvent,
  blocksFrom,
  followTurns,
  greet,
  TURN_FLAGS,
  toolUseSchema,
  usageOf,
  usageSchema,
  userBlocks,
} from './stream.ts';

/** Safe mode drops CLAUDE.md, skills, plugins and hooks, yet keeps the settings that say where and how to sign in. */
const ISOLATED = ['--safe-mode', '--disable-slash-commands', '--tools=', '--permission-mode', 'default'];

/** After max_tokens the CLI asks the model to go on, whatever --max-turns says. A budget that any call spends stops it. */
const ONE_CALL = '--max-budget-usd=0.000000001';

const ENVIRONMENT = {
  CLAUDE_AGENT_SDK_MCP_NO_PREFIX: '1',
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  CLAUDE_CODE_DISABLE_ENVIRONMENT_INFO: '1',
  CLAUDE_CODE_MAX_MCP_DESCRIPTION_LENGTH: '1000000',
  DISABLE_AUTO_COMPACT: '1',
  ENABLE_TOOL_SEARCH: 'false',
};

export async function startCompletion(launch: Launch, model: string | null): Promise<Control> {
  const flags = [...UNSAVED, ...TURN_FLAGS, ...ISOLATED, ONE_CALL, ...(model ? [`--model=${model}`] : [])];
  // A caller is waiting, and by default the CLI retries for three minutes.
  const env = { CLAUDE_CODE_MAX_RETRIES: '2', ...launch.env, ...ENVIRONMENT };
  return startControl({ ...launch, env }, flags);
}

function blocksOf(message: ChatMessage): object[] {
  if (message.role === 'user') return userBlocks(message.text, message.images);
  if (message.role === 'tool') return [{ type: 'tool_result', tool_use_id: message.call_id, content: message.text }];
  const calls = message.calls.map(({ id, name, arguments: text }) => {
    const input = z.looseObject({}).safeParse(parseJson(text || '{}')).data ?? { arguments: text };
    return { type: 'tool_use', id, name, input };
  });
  return [...userBlocks(message.text, []), ...calls];
}

/** Neighbours of one role are joined, since the results of parallel calls must come in one message. */
function turnsOf(messages: ChatMessage[]) {
  const turns: { role: string; content: object[] }[] = [];
  for (const message of messages) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    if (turns.at(-1)?.role !== role) turns.push({ role, content: [] });
    turns.at(-1)?.content.push(...blocksOf(message));
  }
  return turns;
}

/** The CLI has no flags for most of these, but it reads its environment anew for each request. */
function settingsOf(prompt: Prompt): object {
  const { choice, schema, enforce, functions, parallel_calls, max_tokens, effort } = prompt;
  const forced = typeof choice === 'object' ? { type: 'tool', name: choice.name } : { type: 'any' };
  const isForced = enforce && mustCall(prompt);
  const tool_choice = { ...(isForced ? forced : { type: 'auto' }), disable_parallel_tool_use: !parallel_calls };
  const body = {
    ...(functions.length > 0 && { tool_choice }),
    // The API refuses a forced call while the model may think.
    ...(isForced && { thinking: { type: 'disabled' }, context_management: { edits: [] } }),
    ...(enforce && schema && { output_config: { format: { type: 'json_schema', schema } } }),
  };
  const env = {
    ...(Object.keys(body).length > 0 && { CLAUDE_CODE_EXTRA_BODY: JSON.stringify(body) }),
    ...(max_tokens && { CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(max_tokens) }),
  };
  return { ...(effort && { effortLevel: effort }), ...(Object.keys(env).length > 0 && { env }) };
}

/** Settles at the end of the model's first message. The CLI would go on to run its calls, or to ask it to continue. */
function firstMessage({ cli, answer }: Control): Promise<Ending> {
  const { promise, resolve } = Promise.withResolvers<Ending>();
  const calls: FunctionCall[] = [];
  let usage: Usage | null = null;
  let isStreaming = false;
  cli.on(apiEvent('message_start', { message: z.object({ usage: usageSchema }) }), ({ event }) => {
    usage = usageOf(event.message.usage);
    isStreaming = true;
    calls.length = 0;
  });
  cli.on(blocksFrom('assistant', toolUseSchema), ({ message }) => {
    calls.push(...message.content.map(({ id, name, input }) => ({ id, name, arguments: JSON.stringify(input) })));
  });
  cli.on(apiEvent('message_delta', { delta: z.object({ stop_reason: z.string() }), usage: usageSchema }), ({ event }) =>
    resolve({
      calls,
      usage: usageOf(event.usage, usage),
      truncated: /max_tokens|exceeded/.test(event.delta.stop_reason),
    }),
  );
  answer(z.object({ subtype: z.literal('can_use_tool') }), () => {
    if (!isStreaming) resolve({ calls, usage });
    return new Promise(() => {});
  });
  return promise;
}

export async function complete(control: Control, prompt: Prompt, voice: Voice): Promise<Ending> {
  const { cli, ask } = control;
  const nextResult = followTurns(cli, voice);
  const settings = settingsOf(prompt);
  await Promise.all([
    greet(control, { systemPrompt: [prompt.system], sdkMcpServers: offerFunctions(control, prompt.functions) }),
    Object.keys(settings).length > 0 && ask({ subtype: 'apply_flag_settings', settings }),
  ]);
  const turns = turnsOf(prompt.messages);
  for (const message of turns) {
    const shouldQuery = message === turns.at(-1);
    // `client_composed` keeps @file and /command as plain text.
    cli.send({ type: message.role, message, ...(message.role === 'user' && { client_composed: true, shouldQuery }) });
    // Messages that are not waited for get reordered.
    if (message.role === 'user' && !shouldQuery) await nextResult();
  }
  return Promise.race([firstMessage(control), nextResult()]);
}
