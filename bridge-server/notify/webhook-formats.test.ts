import { expect, test } from 'vitest';
import { type Format, payloadFor } from './webhook-formats.ts';

const link = 'http://localhost:4783/app/';
const payload = (format: Format, text: string) =>
  payloadFor(format, { kind: 'blocked', title: text, body: text, link, session: null });

test('an agent cannot ping a Slack channel or disguise a link', () => {
  const { text } = JSON.parse(payload('slack', '<!channel> <@U123> @here <https://example.com|docs> [a](b)').body);
  expect(text.match(/<[^>]*>/g)).toEqual([`<${link}|Open the console>`]);
  expect(text).toContain('&lt;!channel&gt;');
  expect(text).not.toMatch(/@here|\]\(/);
});

test('an agent cannot ping a Discord server or disguise a link', () => {
  const message = JSON.parse(payload('discord', '@everyone <@&1> \\[docs](https://example.com)').body);
  expect(message.allowed_mentions).toEqual({ parse: [] });
  expect(message.content).not.toContain('@everyone');
  expect(message.content.replace(/\\./g, '')).not.toMatch(/[[\]<>]/);
});

test.each([
  ['one\r\nActions: view, x, https://example.com', 'one Actions: view, x, https://example.com'],
  ['日本語 🚀', '日本語 🚀'],
  ['nul\0', 'nul\\u{0}'],
  ['=?UTF-8?B?Cg==?=', '=?UTF-8?B?Cg==?='],
])('the title %j does not break an ntfy header', (title, shown) => {
  const header = new Headers(payload('ntfy', title).headers).get('Title') ?? '';
  expect(header).toMatch(/^[ -~]+$/);
  expect(header.replace(/^=\?UTF-8\?B\?(.*)\?=$/, (_, data) => Buffer.from(data, 'base64').toString())).toBe(shown);
});

test.each(['a', '&', '*', '語', '🚀', '\x1b', '@here'])('a flood of %j stays within every limit', (unit) => {
  const flood = unit.repeat(50_000);
  const { text } = JSON.parse(payload('slack', flood).body);
  const { content } = JSON.parse(payload('discord', flood).body);
  expect(Buffer.byteLength(payload('ntfy', flood).body)).toBeLessThanOrEqual(4096);
  expect(text.length).toBeLessThanOrEqual(4000);
  expect(content.length).toBeLessThanOrEqual(2000);
  expect(content.endsWith(`…\n${link}`)).toBe(true);
  expect(`${text}${content}`.isWellFormed()).toBe(true);
});
