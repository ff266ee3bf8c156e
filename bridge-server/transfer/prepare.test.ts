import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Refusal } from '../../shared/refusal.ts';
import { Scratch } from '../../tests/transfer/scratch.ts';
import { prompt } from '../../tests/transfer/transcripts.ts';
import { prepareTransfer } from './prepare.ts';

const { signal } = new AbortController();

test('the staged file is private and matches its digest, and nothing else is written', async () => {
  using scratch = new Scratch();
  const request = scratch.request(scratch.session('claude-code', [prompt('Go')]), 'codex');
  const source = readFileSync(request.from.path);
  writeFileSync(request.staging, 'left over', { mode: 0o644 });
  const { bytes, digest } = await prepareTransfer(request, signal);
  const staged = readFileSync(request.staging);
  expect([bytes, digest]).toEqual([staged.length, createHash('sha256').update(staged).digest('hex')]);
  expect(statSync(request.staging).mode & 0o777).toBe(0o600);
  expect(readFileSync(request.from.path)).toEqual(source);
  expect(existsSync(request.to.folder)).toBe(false);
});

test("a source with a clock that runs ahead leaves no line stamped after the transfer's time", async () => {
  using scratch = new Scratch();
  const now = scratch.tick();
  const { session } = await scratch.move(scratch.session('codex', [prompt('Go')]), 'claude-code', { now });
  expect(new Set(readFileSync(session.path, 'utf8').match(/(?<="timestamp":")[^"]+/g))).toEqual(new Set([now]));
});

test('a refusal keeps its class, code and remedy on its way out of the worker', async () => {
  using scratch = new Scratch();
  const request = scratch.request({ source: 'codex', folder: scratch.root, path: `${scratch.root}/gone` }, 'codex');
  const refusal = await prepareTransfer(request, signal).catch((error) => error);
  expect(refusal).toBeInstanceOf(Refusal);
  expect(refusal).toMatchObject({ code: 'TRANSCRIPT_MISSING', hint: expect.stringContaining('Restore') });
});

test('an abort leaves no staged file', async () => {
  using scratch = new Scratch();
  const request = scratch.request(scratch.session('claude-code', [prompt('Go')]), 'codex');
  const stop = new AbortController();
  const prepared = prepareTransfer(request, stop.signal);
  stop.abort();
  await expect(prepared).rejects.toMatchObject({ name: 'AbortError' });
  expect(existsSync(request.staging)).toBe(false);
});
