import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { iso } from '../../shared/time.ts';
import type { Machine } from '../rig/machine.ts';

/** Writes the lines of a Claude Code transcript that the relay reads, for tests that need no real CLI. */
export class Transcript {
  readonly id = crypto.randomUUID();
  readonly key = `claude-code:${this.id}`;
  readonly path: string;
  readonly #cwd: string;
  /** How long ago the next lines happened. */
  age = 0;

  constructor(machine: Machine, cwd = machine.project) {
    const folder = join(machine.claudeDir, 'projects', cwd.replace(/[^a-zA-Z0-9]/g, '-'));
    mkdirSync(folder, { recursive: true });
    this.path = join(folder, `${this.id}.jsonl`);
    this.#cwd = cwd;
  }

  #append(line: object): this {
    const common = { timestamp: iso(Date.now() - this.age), cwd: this.#cwd, sessionId: this.id };
    appendFileSync(this.path, `${JSON.stringify({ ...common, ...line })}\n`);
    return this;
  }

  #assistant(model: string, block: object, stop_reason: string, input_tokens: number): this {
    return this.#append({
      type: 'assistant',
      message: { model, content: [block], stop_reason, usage: { input_tokens } },
    });
  }

  prompt(text: string): this {
    this.#append({ type: 'user', permissionMode: 'default', message: { content: text } });
    return this.#append({ type: 'api-request-route', credential: 'login' });
  }

  useTool(model: string, name: string, input: object, tokens = 1000): this {
    return this.#assistant(model, { type: 'tool_use', name, input }, 'tool_use', tokens);
  }

  answer(model: string, text: string, tokens = 1000): this {
    return this.#assistant(model, { type: 'text', text }, 'end_turn', tokens);
  }

  fail(error: string, text: string, more: object = {}): this {
    const message = { model: '<synthetic>', content: text };
    return this.#append({ type: 'assistant', isApiErrorMessage: true, error, message, ...more });
  }

  overload(): this {
    return this.fail('server_error', 'API Error: Repeated 529 Overloaded errors.');
  }
}
