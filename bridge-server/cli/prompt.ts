import { clearLine, cursorTo } from 'node:readline';
import { createInterface } from 'node:readline/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ActionView } from '../../shared/api.ts';
import type { Intent } from '../../shared/approvals/action.ts';
import { Refusal } from '../../shared/refusal.ts';
import { visible, visibleLine } from '../../shared/text.ts';
import type { Client } from './client.ts';
import { bold, dim, warn } from './output.ts';

const LONG_FIELD = 12;

/** Prompts go to stderr, which leaves stdout to `--json`. */
export const say = (text: string) => void process.stderr.write(`${text}\n`);

/** Every line of a value is indented behind a bar, so that no text can pass for a field or for the question. */
export function showAction({ id, title, proposer, revision, tier, ...action }: ActionView): void {
  const fields = action.fields.map(({ label, value }) => ({ label: visibleLine(label), value }));
  const width = Math.max(...fields.map(({ label }) => label.length));
  const room = Math.max(20, (process.stderr.columns || 100) - width - 6);
  const wrap = new RegExp(`.{1,${room}}(?: |$)|.{1,${room}}|^$`, 'gmu');
  const heading = `\n${bold(visibleLine(title))} ${dim(`${id} · revision ${revision} · tier ${tier} · from ${visibleLine(proposer)}`)}`;
  const row = (label: string, line: string) => `  ${dim(`${label.padEnd(width)} │`)} ${line}`;
  const shown = fields.map(({ label, value }) => {
    const lines = visible(value).replaceAll('\t', ' ').match(wrap) ?? [];
    return { label, rows: lines.map((line, index) => row(index ? '' : label, line)) };
  });
  const whole = shown.flatMap(({ rows }) => rows);
  say([heading, ...whole].join('\n'));
  // A long text, such as a project's instructions, scrolls away who pays and what the agent may do.
  if (whole.length < process.stderr.rows || shown.every(({ rows }) => rows.length <= LONG_FIELD)) return;
  const brief = shown.flatMap(({ label, rows }) =>
    rows.length > LONG_FIELD ? [row(label, `${rows.length} lines, shown above`)] : rows,
  );
  say([heading, ...brief].join('\n'));
}

/** What a terminal says in place of a question that it could not act on. */
export function passkeyOnly({ url }: Client, { id }: ActionView): Refusal {
  const hint = `Approve it in the console at ${url}/app/ or in the extension, or run "bridgedeck reject ${id}".`;
  return new Refusal('PASSKEY_REQUIRED', `${id} is tier 2, which needs a passkey.`, hint);
}

export function requireTerminal(): void {
  if (process.stdin.isTTY) return;
  throw new Refusal('NO_TERMINAL', 'Approving needs a person at a terminal (a TTY).', 'Run it in one, without a pipe.');
}

export type Prompt = ReturnType<typeof openPrompt>;

/** Reads lines from the terminal. What is typed while no question is up is thrown away. */
export function openPrompt() {
  const lines = createInterface({ input: process.stdin, output: process.stderr, prompt: '' });
  const closed = new AbortController();
  lines.on('close', () => closed.abort());
  // In raw mode, Ctrl+C is only a key.
  lines.on('SIGINT', () => {
    lines.close();
    process.kill(process.pid, 'SIGINT');
  });

  return {
    close: () => lines.close(),
    closed: closed.signal,

    /** Puts it on a line of its own, and below that again the question and what was typed. */
    warn(error: unknown): void {
      const isLive = lines.terminal && !closed.signal.aborted;
      if (isLive) {
        cursorTo(process.stderr, 0);
        clearLine(process.stderr, 0);
      }
      warn(error);
      if (isLive) lines.prompt(true);
    },

    /** Waits, and then forgets a half-typed line, so that an answer meant for one question cannot land on the next. */
    async settle(pause: number): Promise<void> {
      await sleep(pause);
      if (!closed.signal.aborted) lines.write(null, { ctrl: true, name: 'u' });
    },

    /** Null when the question was withdrawn, or the terminal closed. */
    async ask(question: string, withdrawn?: AbortSignal): Promise<string | null> {
      const signal = withdrawn ? AbortSignal.any([withdrawn, closed.signal]) : closed.signal;
      try {
        return (await lines.question(question, { signal })).trim().toLowerCase();
      } catch {
        return null;
      } finally {
        lines.setPrompt('');
      }
    },
  };
}

export const isYes = (reply: string | null) => reply === 'y' || reply === 'yes';

/** The proof names what was shown, so the relay refuses it if the action has changed since. */
export function sendApproval(client: Client, { id, revision, digest }: ActionView, intent: Intent) {
  return client.post<{ message: string }>(`actions/${id}/approve`, { revision, digest, intent });
}
