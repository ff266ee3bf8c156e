import { createHash } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { compose } from '../../shared/conversation/compose.ts';
import type { Mark, Message } from '../../shared/conversation/model.ts';
import { instructionsNote, isInstructionsNote } from '../../shared/conversation/notes.ts';
import { Refusal } from '../../shared/refusal.ts';
import { claudeCodeFormat } from '../agents/claude-code/conversation-format.ts';
import { codexFormat } from '../agents/codex/conversation-format.ts';
import { type ConversationFormat, TRANSCRIPT_MISSING, unknownShape } from '../agents/conversation-format.ts';
import { unreadInstructions } from './instructions.ts';
import type { PreparedTransfer, Transcript, TransferRequest } from './request.ts';
import { worktreeState } from './worktree.ts';

const FORMATS = new Map([
  ['claude-code', claudeCodeFormat],
  ['codex', codexFormat],
]);

function formatOf(source: string): ConversationFormat {
  const format = FORMATS.get(source);
  if (format) return format;
  const hint = `Conversations move between ${[...FORMATS.keys()].join(' and ')}.`;
  throw new Refusal('ROUTE_UNAVAILABLE', `Bridgedeck cannot read or write the conversations of ${source}.`, hint);
}

async function read(transcript: Transcript): Promise<Mark[]> {
  const marks = await formatOf(transcript.source).read(transcript);
  if (marks.some(({ kind }) => kind === 'prompt' || kind === 'summary')) return marks;
  if (marks.some(({ kind }) => kind === 'reply' || kind === 'call')) throw unknownShape('it has work but no prompt');
  const message = `No conversation was found in ${transcript.path}: it is empty, or its format is new.`;
  throw new Refusal('TRANSCRIPT_EMPTY', message, 'Start a new session on the other agent, or update Bridgedeck.');
}

/** Agents delete old transcripts. The conversation then travels whole, as on a first trip. */
async function readOwn({ own }: TransferRequest): Promise<Mark[]> {
  try {
    return own ? await read(own.transcript) : [];
  } catch (error) {
    if (error instanceof Refusal && error.code === TRANSCRIPT_MISSING) return [];
    throw error;
  }
}

function instructionsFor({ from, to, workdir }: TransferRequest, marks: Mark[]): Message | undefined {
  // A cut within one vendor keeps what an earlier trip brought from the other.
  if (from.source === to.source) {
    const notes = marks.filter(({ kind }) => kind === 'note').map((mark) => mark.load());
    return notes.flatMap((note) => (note.kind === 'note' ? [note] : [])).findLast(isInstructionsNote);
  }
  const reader = ({ source, folder }: Pick<Transcript, 'source' | 'folder'>) => ({ format: formatOf(source), folder });
  const files = unreadInstructions(reader(from), reader(to), workdir);
  return files.length ? instructionsNote(files) : undefined;
}

/** Does a transfer's work on the calling thread, which it keeps busy. The relay calls `prepareTransfer`. */
export async function stageTransfer(request: TransferRequest): Promise<PreparedTransfer> {
  const { from, to, window, now, staging } = request;
  const target = formatOf(to.source);
  const [worktree, marks, own] = await Promise.all([worktreeState(request.workdir), read(from), readOwn(request)]);
  const since = request.own && own.length ? Date.parse(request.own.since) : -Infinity;
  const { steps, summary } = compose({
    from: formatOf(from.source).name,
    crossesVendors: from.source !== to.source,
    own,
    incoming: marks.filter(({ at }) => at > since),
    // A history that has travelled holds the tools of both vendors.
    planTools: new Map(FORMATS.values().flatMap(({ planTools }) => planTools)),
    instructions: instructionsFor(request, marks),
    worktree,
    window,
    now,
  });
  const lines = target.write(steps, request).map((line) => `${JSON.stringify(line)}\n`);
  const content = Buffer.from(lines.join(''));
  // A file that is already there would keep its mode.
  await rm(staging, { force: true });
  await writeFile(staging, content, { mode: 0o600, flag: 'wx' });
  const digest = createHash('sha256').update(content).digest('hex');
  return { destination: target.destination(request), bytes: content.length, digest, summary };
}
