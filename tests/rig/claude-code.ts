import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AnthropicMock } from './anthropic/mock.ts';
import { CLAUDE } from './clis.ts';
import type { Machine } from './machine.ts';
import type { StartOptions } from './process.ts';
import { asTui, type Tmux, type Tui } from './tmux.ts';

const API_KEY = 'sk-ant-api03-made-up-for-tests-0000000000';
const SUBSCRIPTION_TOKEN = 'sk-ant-oat01-made-up-for-tests-0000000000';

/** What `claude -p --output-format json` prints. A failed run has `is_error`, whatever its `subtype`. */
export interface HeadlessResult {
  session_id: string;
  is_error: boolean;
  result: string;
  api_error_status?: number | null;
}

export interface ClaudeCode {
  /** Runs one headless turn to its end. */
  print(prompt: string, flags?: string[], options?: StartOptions): Promise<HeadlessResult>;
  /** Opens the interactive CLI in the project folder, and waits for its prompt. */
  open(tmux: Tmux, flags?: string[]): Promise<Tui>;
}

/**
 * Puts the real Claude Code on the machine, signed in with made-up credentials and pointed at the mock.
 * Call it before starting a relay or tmux, which pass the environment on to the sessions that they resume.
 */
export function installClaudeCode(
  machine: Machine,
  api: AnthropicMock,
  account: 'api-key' | 'subscription' = 'api-key',
): ClaudeCode {
  Object.assign(machine.env, {
    ANTHROPIC_BASE_URL: api.url,
    ...(account === 'api-key' ? { ANTHROPIC_API_KEY: API_KEY } : { CLAUDE_CODE_OAUTH_TOKEN: SUBSCRIPTION_TOKEN }),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    // By default it retries for three minutes.
    CLAUDE_CODE_MAX_RETRIES: '0',
  });
  machine.link('claude', CLAUDE);

  const pastFirstRun = {
    hasCompletedOnboarding: true,
    theme: 'dark',
    customApiKeyResponses: { approved: [API_KEY.slice(-20)], rejected: [] },
    projects: { [machine.project]: { hasTrustDialogAccepted: true } },
  };
  mkdirSync(machine.claudeDir, { recursive: true });
  writeFileSync(join(machine.claudeDir, '.claude.json'), JSON.stringify(pastFirstRun));

  return {
    async print(prompt, flags = [], options = {}) {
      const argv = ['claude', '-p', '--output-format', 'json', ...flags];
      const { stdout, stderr } = await machine.run(argv, { ...options, input: prompt });
      if (!stdout) throw new Error(`Claude Code printed no result:\n${stderr}`);
      return JSON.parse(stdout);
    },
    async open(tmux, flags = []) {
      const window = await tmux.open(['claude', ...flags]);
      await window.shows(/^❯/m);
      return asTui(window);
    },
  };
}
