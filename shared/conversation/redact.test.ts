import { expect, test } from 'vitest';
import { redact } from './redact.ts';

// Assembled here, so that secret scanners find nothing in this file.
const body = (length: number) => 'a1B2'.repeat(length).slice(0, length);
const pem = (edge: string) => `-----${edge} RSA PRIVATE KEY-----`;

test.each([
  `«sk-ant-api03-${body(90)}»`,
  `key is «sk-proj-${body(60)}».`,
  `{"out":"done\\n«ghp_${body(36)}»"}`,
  `«AKIA${'A1'.repeat(8)}»`,
  `«AIza${body(35)}»`,
  `«xoxb-${body(40)}»`,
  `«sk_live_${body(24)}»`,
  `«eyJ${body(20)}.eyJ${body(30)}.${body(40)}»`,
  `curl -H "Authorization: Bearer «${body(30)}»"`,
  `Authorization: Basic «${body(22)}==»`,
  `«${pem('BEGIN')}\n${body(64)}\nab==\n${pem('END')}»\nnext`,
  `1\t«${pem('BEGIN')}\n2\t${body(64)}\n3\t${body(64)}»\n[cut]`,
  `"private_key": "«${pem('BEGIN')}\\n${body(64)}\\n${pem('END')}»\\n"`,
  'postgres://app:«p@ss»@db.example.com/app',
  'redis://:«1234»@localhost:6379',
  'DB_PASSWORD=«hunter»\nPORT=80',
  'export APP_SECRET="«two words»"',
  `GITHUB_TOKEN=«ghp_${body(36)}»`,
  `MAPS_KEY=«${body(32)}»`,
  `aws_secret_access_key = «${body(20)}/${body(19)}»`,
  `{"apiKey": "«${body(32)}»"}`,
  `https://example.com/?access_token=«${body(32)}»&page=2`,
  '  POSTGRES_PASSWORD: «hunter22»\n',
  '{\\"password\\":\\"«hunter2!»\\"}',
])('removes the marked part of %j, and counts it once', (marked) => {
  const found: string[] = [];
  expect(redact(marked.replace(/[«»]/g, ''), (what) => found.push(what))).toBe(marked.replace(/«.*»/s, '[REDACTED]'));
  expect(found).toHaveLength(1);
});

test.each([
  'const token = await tokens.next();',
  'const apiKey = process.env.OPENAI_API_KEY;',
  'const secret = deriveSha256SecretFromSeed(seed);',
  'password: string;',
  'password: z.string().min(8),',
  "{ password: 'Password' }",
  'API_KEY=$OTHER_KEY',
  'API_KEY=your-key-here',
  'client(API_KEY=settings.API_KEY)',
  'MAX_TOKEN=4096 SORT_KEY=name USE_TOKEN=true',
  'GOOGLE_APPLICATION_CREDENTIALS=/etc/app/key.json',
  'if (TOKEN===other) return;',
  'postgres://app:$PASSWORD@db/app',
  'http://localhost:3000?mail=a@example.com',
  'git@example.com:app/app.git at 9fceb02d0ae598e95dc970b74767f19372d61af8',
  'class="task-ant-colony-simulation-panel"',
  `if (text.startsWith('${pem('BEGIN')}') && text.endsWith('${pem('END')}'))`,
  'Send a Bearer authentication-header',
])('leaves %j alone', (code) => {
  expect(redact(code, () => {})).toBe(code);
});

test.each(['password=', 'eyJ-', 'token='])('a megabyte of %j does not hang it', (unit) => {
  const text = unit.repeat(1e6 / unit.length);
  expect(redact(text, () => {}) === text).toBe(true);
});
