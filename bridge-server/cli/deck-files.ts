import { hash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, extname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { parse as parseJsonc } from 'jsonc-parser';
import writeFileAtomic from 'write-file-atomic';
import type { Imported } from '../../shared/deck/import.ts';
import { isProjectFile, LARGEST_FILE, parseProjectFile } from '../../shared/deck/project-file.ts';
import { Refusal } from '../../shared/refusal.ts';
import { visible } from '../../shared/text.ts';
import { realDirectory, treeAround } from '../deck/repository.ts';
import { readJsonFile } from '../setup/json-file.ts';
import { type DeckClient, type InProject, openProject } from './deck-client.ts';
import { answer, type Common, printJson } from './output.ts';

/** The first line tells our file from someone else's, and from ours with someone's edits. */
const sealed = (body: string) =>
  `<!-- Written by "bridgedeck export": ${hash('sha256', body).slice(0, 12)} -->\n${body}`;

function isSealed(content: string): boolean {
  // Git may have changed its line endings.
  const whole = content.replaceAll('\r\n', '\n');
  return whole === sealed(whole.slice(whole.indexOf('\n') + 1));
}

async function markdownOf({ client, path }: DeckClient): Promise<string> {
  const response = await client.open('GET', `/relay/api/${path}/bridge.md`);
  const body = await text(response);
  if (response.statusCode === 200) return body;
  const { code, message, hint } = JSON.parse(body).error;
  throw new Refusal(code, message, hint);
}

export async function exportProject(common: Common, file: string | undefined, flags: InProject & { force?: boolean }) {
  const deck = await openProject(common, flags);
  const { client, project, cwd } = deck;
  const exported = () => client.get(`${deck.path}/export`);
  if (common.json && (!file || file === '-')) return printJson(await exported());
  if (file === '-') return void process.stdout.write(await markdownOf(deck));
  // In a worktree, the file belongs on that worktree's branch.
  const root = (flags.project ? undefined : treeAround(cwd)) ?? project.directory ?? cwd;
  const place = resolve(cwd, file ?? root);
  const path = statSync(place, { throwIfNoEntry: false })?.isDirectory() || !file ? join(place, 'BRIDGE.md') : place;
  realDirectory(dirname(path), 'Create it, or name another file.');
  const isJson = extname(path).toLowerCase() === '.json';
  const content = isJson ? `${JSON.stringify(await exported(), null, 2)}\n` : sealed(await markdownOf(deck));
  const there = existsSync(path) && !flags.force ? readFileSync(path, 'utf8') : '';
  if (there && !(isJson ? isProjectFile(parseJsonc(there)) : isSealed(there))) {
    const message = `${path} has text that Bridgedeck did not write.`;
    throw new Refusal('FILE_EXISTS', message, 'Name another file, or replace it with --force.');
  }
  await writeFileAtomic(path, content);
  answer(common, { path }, `Wrote ${visible(path)}.`);
}

export async function sendFile(common: Common, { client, project, path }: DeckClient, file: object): Promise<void> {
  const result = await client.post<Imported>(`${path}/import`, file);
  const remarks = [
    ['Left alone, as they are newer here', result.kept],
    ['Only planned, as their paths match no file', result.not_existing],
    ['Aliases left out, as they mean another project', result.skipped_aliases],
  ] as const;
  const lines = [
    `${project.id}: ${result.added} added, ${result.updated} updated, ${result.unchanged} unchanged.`,
    ...remarks.filter(([, ids]) => ids.length).map(([remark, ids]) => `${remark}: ${ids.join(', ')}.`),
  ];
  answer(common, result, visible(lines.join('\n')));
}

export async function importProject(common: Common, file: string, flags: InProject): Promise<void> {
  const info = statSync(file, { throwIfNoEntry: false });
  if (!info || info.isDirectory()) {
    throw new Refusal('INVALID_INPUT', `There is no file ${file}.`, '"bridgedeck export FILE.json" writes one.');
  }
  if (info.size > LARGEST_FILE) {
    throw new Refusal('TOO_LARGE', `${file} is over ${LARGEST_FILE / 2 ** 20} MB.`, 'Leave out its oldest runs.');
  }
  // Checked first, so that a bad file does not even leave a new project behind.
  const checked = parseProjectFile(readJsonFile(file).value);
  await sendFile(common, await openProject(common, flags), checked);
}
