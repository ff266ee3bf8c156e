import { tmpdir } from 'node:os';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { startCli } from './cli.ts';

test('a line arrives whole, though a character is split across chunks and it holds a line separator', async () => {
  // The second half is written only once the first has been read.
  const script = `
    const bytes = Buffer.from('{"more":true}\\n{"text":"😀\\u2028é"}\\n');
    process.stdout.write(bytes.subarray(0, 25));
    process.stdin.once('data', () => process.stdout.write(bytes.subarray(25)));`;
  const cli = startCli({ program: process.execPath, cwd: tmpdir(), env: {} }, ['-e', script]);
  cli.on(z.object({ more: z.boolean() }), () => cli.send({}));
  const message = await new Promise((resolve) => cli.on(z.object({ text: z.string() }), resolve));
  await cli.end();
  expect(message).toEqual({ text: '😀\u2028é' });
});
