import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { DAY, iso, SECOND } from '../../shared/time.ts';
import { BRIDGEDECK, type Machine } from '../rig/machine.ts';

/** Writes the lines of a Claude Code transcript that the relay reads, for tests that need no real CLI. */
export class Transcript {
  readonly id = crypto.randomUUID();
  readonly key = `claude-code:${this.id}`;
  readonly path: string;
  readonly #cwd: string;
  #lastUuid: string | null = null;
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
    const link = { parentUuid: this.#lastUuid, uuid: crypto.randomUUID() };
    this.#lastUuid = link.uuid;
    appendFileSync(this.path, `${JSON.stringify({ ...common, ...link, ...line })}\n`);
    return this;
  }

  #assistant(model: string, block: object, stop_reason: string, input_tokens: number): this {
    return this.#append({
      type: 'assistant',
      message: {
        id: `msg_${crypto.randomUUID()}`,
        role: 'assistant',
        model,
        content: [block],
        stop_reason,
        usage: { input_tokens },
      },
    });
  }

  prompt(text: string): this {
    this.#append({ type: 'user', permissionMode: 'default', message: { role: 'user', content: text } });
    return this.#append({ type: 'api-request-route', credential: 'login' });
  }

  useTool(model: string, name: string, input: object, tokens = 1000, output = 'Done'): this {
    const id = `toolu_${crypto.randomUUID()}`;
    this.#assistant(model, { type: 'tool_use', id, name, input }, 'tool_use', tokens);
    const content = [{ type: 'tool_result', tool_use_id: id, content: output }];
    return this.#append({ type: 'user', message: { role: 'user', content } });
  }

  answer(model: string, text: string, tokens = 1000): this {
    return this.#assistant(model, { type: 'text', text }, 'end_turn', tokens);
  }

  fail(error: string, text: string, more: object = {}): this {
    const message = { role: 'assistant', model: '<synthetic>', content: [{ type: 'text', text }] };
    return this.#append({ type: 'assistant', isApiErrorMessage: true, error, message, ...more });
  }

  overload(): this {
    return this.fail('server_error', 'API Error: Repeated 529 Overloaded errors.');
  }

  overflow(): this {
    return this.fail('invalid_request', 'Prompt is too long');
  }

  compact(): this {
    return this.#append({ type: 'system', subtype: 'compact_boundary' });
  }

  hitLimit(resetsAt: number): this {
    const quotaLimits = { resetsAt: Math.floor(resetsAt / SECOND), rateLimitType: 'five_hour' };
    return this.fail('rate_limit', "You've hit your 5-hour limit", { quotaLimits });
  }
}

/** Tells the relay what Claude Code tells its status line: the percentage used of each limit. */
export async function reportUsage(
  machine: Machine,
  { id }: Transcript,
  fiveHour: number,
  weekly: number,
  resetsAt: number,
) {
  const resets_at = Math.floor(resetsAt / SECOND);
  const rate_limits = {
    five_hour: { used_percentage: fiveHour, resets_at },
    seven_day: { used_percentage: weekly, resets_at: resets_at + (3 * DAY) / SECOND },
  };
  await machine.run([...BRIDGEDECK, 'hook', 'claude-code'], { input: JSON.stringify({ session_id: id, rate_limits }) });
}
