import { globSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { daemonSocket } from '../../bridge-server/agents/codex/daemon.ts';
import { CODEX } from './clis.ts';
import type { Machine } from './machine.ts';
import { type OpenAiMock, type Responder, startOpenAiMock } from './openai/mock.ts';
import type { StartOptions } from './process.ts';
import type { Window } from './tmux.ts';
import { asTui, startTmux, type Tmux, type Tui } from './tmux.ts';
import { until } from './until.ts';

const API_KEY = 'sk-proj-made-up-for-tests-0000000000';

/** The model in the rig's config. */
export const CODEX_MODEL = 'gpt-6.2-sol';

/** `subscription` is a ChatGPT plan. `custom-provider` is the only one that gives up on an error without retrying. */
export type CodexAccount = 'api-key' | 'subscription' | 'custom-provider';

/** What the events of `codex exec --json` come to. */
export interface ExecResult {
  session_id: string;
  is_error: boolean;
  /** The last answer, or the error. */
  result: string;
}

export interface Codex {
  /** Runs one headless turn to its end. To continue a session, give `['resume', id]` as the flags. */
  exec(prompt: string, flags?: string[], options?: StartOptions): Promise<ExecResult>;
  /** The path of a session's rollout. */
  rollout(id: string): string;
  /** Opens the interactive CLI in the project folder, and waits for its prompt. */
  open(tmux: Tmux, flags?: string[]): Promise<Tui>;
}

function chatGptSignIn() {
  const account = { chatgpt_plan_type: 'plus', chatgpt_account_id: 'made-up', chatgpt_user_id: 'made-up' };
  const claims = { email: 'test@example.com', exp: 4_000_000_000, 'https://api.openai.com/auth': account };
  const token = [{ alg: 'none' }, claims, 'made-up']
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  const tokens = { id_token: token, access_token: token, refresh_token: 'made-up', account_id: 'made-up' };
  return { auth_mode: 'chatgpt', tokens, last_refresh: new Date().toISOString() };
}

function configFor(machine: Machine, api: OpenAiMock, account: CodexAccount): string {
  return `model = "${CODEX_MODEL}"
model_provider = "${account === 'custom-provider' ? 'mock' : 'openai'}"
openai_base_url = "${api.url}/v1"
chatgpt_base_url = "${api.url}/backend-api/"
cli_auth_credentials_store = "file"
check_for_update_on_startup = false
disable_paste_burst = true
# Otherwise a turn begins without any MCP server that a busy machine takes over a second to start.
mcp_optional_startup_grace_ms = 30000
analytics.enabled = false
feedback.enabled = false
tui.show_tooltips = false
tui.animations = false

[features]
plugins = false
apps = false
daemon_auto_start = false
daemon_updates = false
in_app_updates = false
unbounded_connection_retries = false
enable_request_compression = false

[model_providers.mock]
name = "mock"
base_url = "${api.url}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0

[projects.${JSON.stringify(machine.project)}]
trust_level = "trusted"
`;
}

function resultOf(stdout: string, stderr: string): ExecResult {
  const events = stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const session_id = events.find(({ type }) => type === 'thread.started')?.thread_id;
  if (!session_id) throw new Error(`Codex started no thread:\n${stderr}`);
  const failure = events.find(({ type }) => type === 'turn.failed')?.error.message;
  const answer = events.findLast(({ item }) => item?.type === 'agent_message')?.item.text;
  return { session_id, is_error: failure !== undefined, result: failure ?? answer ?? '' };
}

/**
 * Puts the real Codex on the machine, signed in with made-up credentials and pointed at the mock.
 * Call it before starting a relay or tmux, which pass the environment on to the sessions that they resume.
 */
export function installCodex(machine: Machine, api: OpenAiMock, account: CodexAccount = 'api-key'): Codex {
  const write = (name: string, text: string) => writeFileSync(join(machine.codexDir, name), text);
  machine.link('codex', CODEX);
  // No setting stops the terminal interface from fetching announcements. As a proxy, the mock hangs up on that.
  Object.assign(machine.env, { HTTPS_PROXY: api.url, NO_PROXY: '127.0.0.1,localhost' });
  mkdirSync(machine.codexDir, { recursive: true });
  write('config.toml', configFor(machine, api, account));
  if (account === 'custom-provider') machine.env.MOCK_API_KEY = API_KEY;
  else write('auth.json', JSON.stringify(account === 'api-key' ? { OPENAI_API_KEY: API_KEY } : chatGptSignIn()));

  return {
    async exec(prompt, flags = [], options = {}) {
      const argv = ['codex', 'exec', '--json', '--skip-git-repo-check', ...flags, '-'];
      const { stdout, stderr } = await machine.run(argv, { ...options, input: prompt });
      return resultOf(stdout, stderr);
    },
    rollout: (id) => globSync(join(machine.codexDir, `sessions/*/*/*/*${id}.jsonl`)).join(),
    async open(tmux, flags = []) {
      const window = await tmux.open(['codex', ...flags]);
      await window.shows(/^›/m);
      return asTui(window);
    },
  };
}

/** The daemon's own server, without the copy of Codex and the updater that `daemon start` adds. */
export async function startDaemon(machine: Machine) {
  const daemon = await machine.start(['codex', 'app-server', '--listen', 'unix://']);
  const socket = await until(() => realpathSync(daemonSocket(machine.codexDir)));
  machine.own({ [Symbol.asyncDispose]: () => rm(socket, { force: true }) });
  return daemon;
}

/** A mock, Codex and tmux, all of which end with the machine. */
export async function setUpCodex(machine: Machine, respond: Responder, account: CodexAccount = 'custom-provider') {
  const api = machine.own(await startOpenAiMock(respond));
  return { api, codex: installCodex(machine, api, account), tmux: await startTmux(machine) };
}

/** Codex can drop a key that comes just as a dialog opens, so it is pressed again until the screen shows `effect`. */
export async function answerDialog(tui: Window, key: string, effect: RegExp): Promise<void> {
  async function press() {
    await tui.press(key);
    return until(async () => effect.test(await tui.screen()), { timeout: 3000 });
  }
  await until(press, { what: `Codex to take ${key}`, show: tui.screen });
}

export const allowInDialog = (tui: Window) => answerDialog(tui, 'y', /You approved/);
