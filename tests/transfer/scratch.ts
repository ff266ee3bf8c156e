import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Transcript, TransferRequest } from '../../bridge-server/transfer/request.ts';
import { stageTransfer } from '../../bridge-server/transfer/stage.ts';
import { RESUME_PREFIX } from '../../shared/handoffs/propose.ts';
import { iso, MINUTE } from '../../shared/time.ts';
import * as anthropic from '../rig/anthropic/rules.ts';
import * as openai from '../rig/openai/rules.ts';
import { type Happening, LINES_OF, type Line, type Source } from './transcripts.ts';

export interface Session extends Transcript {
  source: Source;
}

const linesIn = (path: string) =>
  readFileSync(path, 'utf8')
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

const asJsonLines = (lines: (Line | string)[]) =>
  lines.map((line) => `${typeof line === 'string' ? line : JSON.stringify(line)}\n`).join('');

/** What the vendor's API makes of a written session. It throws if the mock would refuse it. */
function heardFrom({ source, path }: Session): { tokens: number; asUser: string[] } {
  if (source === 'claude-code') {
    const messages = linesIn(path).map(({ message: { role, content } }) => ({ role, content }));
    const request = anthropic.checkRequest(JSON.stringify({ model: 'any', max_tokens: 1, messages }));
    const blocks = request.messages.flatMap(({ role, content }) =>
      role === 'user' ? anthropic.blocksOf(content) : [],
    );
    return { tokens: anthropic.countTokens(request), asUser: blocks.flatMap(({ text }) => text ?? []) };
  }
  const input = linesIn(path).flatMap(({ type, payload }) => (type === 'response_item' ? [payload] : []));
  const request = openai.checkRequest(JSON.stringify({ model: 'any', input }));
  const parts = request.input.flatMap(({ role, content }) => (role === 'user' ? openai.partsOf(content) : []));
  return { tokens: openai.countTokens(request), asUser: parts.flatMap(({ text }) => text ?? []) };
}

/** A temporary folder of transcripts, with a clock that moves on at each step. */
export class Scratch implements Disposable {
  readonly root = mkdtempSync(join(tmpdir(), 'bridgedeck-'));
  readonly workdir = join(this.root, 'app');
  #time = Date.UTC(2025, 0, 1);

  constructor() {
    mkdirSync(this.workdir);
  }

  tick(): string {
    this.#time += MINUTE;
    return iso(this.#time);
  }

  write(name: string, text: string): string {
    const path = join(this.root, name);
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(path, text);
    return path;
  }

  /** A line given as a string is written as it is. */
  file(source: Source, lines: (Line | string)[], name = `${crypto.randomUUID()}.jsonl`): Session {
    return { source, folder: join(this.root, source), path: this.write(join(source, name), asJsonLines(lines)) };
  }

  session(source: Source, happenings: Happening[]): Session {
    return this.file(source, LINES_OF[source](happenings, this.tick()));
  }

  carryOn({ source, path }: Session, happenings: Happening[]): void {
    appendFileSync(path, asJsonLines(LINES_OF[source](happenings, this.tick(), linesIn(path).at(-1))));
  }

  request(from: Transcript, to: Source, more: Partial<TransferRequest> = {}): TransferRequest {
    const session_id = crypto.randomUUID();
    const place = { to: { source: to, folder: join(this.root, to) }, staging: join(this.root, session_id) };
    return {
      from,
      ...place,
      model: 'any',
      window: 200_000,
      workdir: this.workdir,
      session_id,
      now: this.tick(),
      ...more,
    };
  }

  async move(from: Transcript, to: Source, more?: Partial<TransferRequest>) {
    const request = this.request(from, to, more);
    const { summary } = await stageTransfer(request);
    const session: Session = { source: to, folder: request.to.folder, path: request.staging };
    const { tokens, asUser } = heardFrom(session);
    return {
      session,
      summary,
      tokens,
      now: request.now,
      /** All the text that the model gets in the person's role. */
      asUser,
      prompts: asUser.filter((text) => !text.startsWith(RESUME_PREFIX)),
      /** The lines that the model gets, as JSON. */
      text: JSON.stringify(linesIn(session.path).filter(({ type }) => type !== 'event_msg')),
    };
  }

  [Symbol.dispose](): void {
    rmSync(this.root, { recursive: true, force: true });
  }
}

export const timesIn = (text: string, part: string) => text.split(part).length - 1;
