import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import * as anthropic from './anthropic/mock.ts';
import * as claudeSays from './anthropic/replies.ts';
import { blocksOf } from './anthropic/rules.ts';
import { installClaudeCode } from './claude-code.ts';
import { installCodex } from './codex.ts';
import { BIN, type Machine } from './machine.ts';
import * as openai from './openai/mock.ts';
import * as codexSays from './openai/replies.ts';
import { partsOf } from './openai/rules.ts';
import type { StartOptions } from './process.ts';
import type { RelayClient, ToolAnswer } from './relay.ts';

export type AgentName = 'claude-code' | 'codex';
export type Result = ToolAnswer<Record<string, unknown>>;

/** A tool's name and its input, which may be made from the results so far. */
export type McpCall = [name: string, input?: object | ((earlier: Result[]) => object)];

export interface McpTurn {
  session_id: string;
  /** Each call's result as the model got it. */
  received: string[];
  /** The same, parsed. What did not come from the relay, such as a denial, is a failure with the code `NO_RESULT`. */
  results: Result[];
  /** The whole of the model's last request, as JSON. */
  request: string;
}

export interface TurnOptions extends StartOptions {
  flags?: string[];
  /** The server's name as the CLI knows it. */
  server?: string;
}

export interface ScriptedAgent {
  /** Runs one headless session in which the model makes these calls, in order. */
  call(calls: McpCall[], options?: TurnOptions): Promise<McpTurn>;
}

function resultIn(text: string): Result {
  // Codex puts the call's duration before it, and Claude Code may add a reminder after it.
  const line = text.split('\n').find((one) => one.startsWith('{"'));
  return line ? JSON.parse(line) : { ok: false, error: { code: 'NO_RESULT', message: text, hint: '' } };
}

/** Follows one session: `next` takes the results in a request, and gives the call to answer it with. */
function script(calls: McpCall[]) {
  let [received, request]: [string[], string] = [[], ''];
  return {
    next(results: string[], whole: object) {
      [received, request] = [results, JSON.stringify(whole)];
      const [name, input = {}] = calls[results.length] ?? [];
      return name ? { name, input: typeof input === 'function' ? input(results.map(resultIn)) : input } : null;
    },
    end({ session_id, is_error, result }: { session_id: string; is_error: boolean; result: string }): McpTurn {
      if (is_error) throw new Error(`The session failed: ${result}`);
      return { session_id, received, results: received.map(resultIn), request };
    },
  };
}

async function scriptClaudeCode(machine: Machine) {
  const api = machine.own(await anthropic.startAnthropicMock());
  const cli = installClaudeCode(machine, api);
  async function call(calls: McpCall[], { flags, server = 'bridgedeck', ...options }: TurnOptions = {}) {
    const { next, end } = script(calls);
    api.respond = (request) => {
      if (!anthropic.isTurn(request)) return claudeSays.say('OK');
      const results = request.messages
        .flatMap(({ content }) => blocksOf(content))
        .filter(({ type }) => type === 'tool_result');
      const texts = results.map(({ content }) =>
        blocksOf(content)
          .map(({ text }) => text)
          .join(''),
      );
      const wanted = next(texts, request);
      return wanted ? claudeSays.callTool(`mcp__${server}__${wanted.name}`, wanted.input) : claudeSays.say('Done.');
    };
    return end(await cli.print('Do the work', flags, options));
  }
  return { api, cli, call };
}

async function scriptCodex(machine: Machine) {
  const api = machine.own(await openai.startOpenAiMock());
  const cli = installCodex(machine, api);
  async function call(calls: McpCall[], { flags, server = 'bridgedeck', ...options }: TurnOptions = {}) {
    const { next, end } = script(calls);
    api.respond = (request) => {
      const results = request.input.filter(({ type }) => type === 'function_call_output');
      const texts = results.map(({ output }) =>
        partsOf(output)
          .map(({ text }) => text)
          .join(''),
      );
      const wanted = next(texts, request);
      if (!wanted) return codexSays.say('Done.');
      const { output } = codexSays.callTool(wanted.name, wanted.input);
      return { output: output.map((item) => ({ ...item, namespace: `mcp__${server}` })) };
    };
    return end(await cli.exec('Do the work', flags, options));
  }
  return { api, cli, call };
}

/** Each puts the real CLI on the machine, with a mock of its vendor. Do so before `connect`, and before a relay starts. */
export const SCRIPTED = { 'claude-code': scriptClaudeCode, codex: scriptCodex };

export async function connectedAgent(machine: Machine, name: AgentName): Promise<ScriptedAgent> {
  const agent = await SCRIPTED[name](machine);
  await machine.json('connect', name);
  return agent;
}

/** `legacy` opens with the 2025 handshake, and `modern` speaks only the 2026 protocol. */
export type Era = 'legacy' | 'modern';

async function sdkClient(machine: Machine, transport: Transport, era: Era) {
  const mode = era === 'legacy' ? 'legacy' : { pin: '2026-07-28' };
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  machine.own({ [Symbol.asyncDispose]: () => client.close() });
  await client.connect(transport);
  return {
    client,
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
    async call(name: string, input: Record<string, unknown> = {}, signal?: AbortSignal): Promise<Result> {
      const { content } = await client.callTool({ name, arguments: input }, { signal });
      return resultIn(content.map((part) => (part.type === 'text' ? part.text : '')).join(''));
    },
  };
}

/** The official SDK's client, on /mcp. */
export function overHttp(machine: Machine, relay: RelayClient, token: string, era: Era = 'modern') {
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  return sdkClient(machine, new StreamableHTTPClientTransport(new URL('/mcp', relay.url), { requestInit }), era);
}

/** The same client, on `bridgedeck mcp`. */
export async function overStdio(
  machine: Machine,
  { cwd = machine.project, env }: StartOptions = {},
  era: Era = 'modern',
) {
  const variables = Object.entries({ ...machine.env, ...env }).flatMap(([name, value]) =>
    value ? [[name, value]] : [],
  );
  const server = { command: process.execPath, args: [BIN, 'mcp'], cwd, env: Object.fromEntries(variables) };
  const transport = new StdioClientTransport({ ...server, stderr: 'pipe' });
  let printed = '';
  transport.stderr?.on('data', (chunk) => {
    printed += chunk;
  });
  return { ...(await sdkClient(machine, transport, era)), stderr: () => printed };
}
