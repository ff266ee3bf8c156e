import { runInNewContext } from 'node:vm';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { entriesOf } from '../../bridge-server/agents/claude-code/conversation-entries.ts';
import { transcriptTranslator } from '../../bridge-server/agents/claude-code/translate.ts';
import { resetTimeIn } from '../../bridge-server/agents/reset-time.ts';
import { forAudit } from '../../bridge-server/jobs/queue.ts';
import { redact } from '../../shared/conversation/redact.ts';
import { expand } from '../../shared/workflows/references.ts';
import { runs } from './runs.ts';

const NOW = '2027-01-02T12:00:00.000Z';
/** At this length a linear reader takes milliseconds, and a quadratic one far longer than `HANG`. */
const LENGTH = 900_000;
const HANG = 10_000;

function readAsClaudeCode(text: string): void {
  const translate = transcriptTranslator('/projects/-app/a.jsonl', '', false);
  const prompt = { type: 'user', cwd: text, message: { content: text } };
  entriesOf(prompt);
  translate(prompt, NOW);
  translate({ type: 'assistant', isApiErrorMessage: true, message: { content: text } }, NOW);
}

const PEM = ['BEGIN', 'END'].map((edge) => `-----${edge} PRIVATE KEY-----`);

test.each([
  [
    'redaction',
    (text) => redact(text, () => {}),
    [...PEM, 'A'.repeat(41), 'sk-', 'SG.', 'eyJ', 'bearer ', '://a:', 'password', 'TOKEN=', ' ', '\n', '"', 'a1-', '.'],
  ],
  [
    "Claude Code's reader",
    readAsClaudeCode,
    ["you've hit your ", '<system-reminder>', '<command-message>', '<command-args>', 'a/', ' ', '<'],
  ],
  ['the reader of reset times', (text) => resetTimeIn(text, NOW), ['resets ', 'in ', '1', ' ', '|']],
  ["a template's expansion", (text) => expand(text, () => ''), ['{{', '{{input.', ' ', 'a', '}']],
])('no flood of its own words hangs %s', async (_, read, words) => {
  const word = fc.constantFrom(...words);
  const mixed = await fc.sample(fc.tuple(word, word, word), runs(12));
  for (const [start, ...rest] of [...words.map((each) => ['', each]), ...mixed]) {
    const unit = rest.join('');
    const text = start + unit.repeat(LENGTH / unit.length);
    // Only a script can be stopped inside a regular expression.
    const run = () => runInNewContext('read(text)', { read, text }, { timeout: HANG });
    expect(run, JSON.stringify([start, unit])).not.toThrow();
  }
});

test('wherever a huge output is cut, no part of a key is kept', () => {
  const key = `ghp_${'Z'.repeat(36)}`;
  // Each of these shrinks when it is redacted, which draws later text in front of the cut.
  const output = (offset: number) => `${'-'.repeat(offset)}${` ${key}`.repeat(100_000)}`;
  for (let offset = 0; offset <= key.length; offset += 4) {
    const { stdout } = forAudit({ stdout: output(offset) });
    expect(stdout).toMatch(/^-*( \[REDACTED\])+[^Z]{0,11}…$/);
    expect(stdout.length).toBeLessThanOrEqual(256 * 1024);
  }
});
