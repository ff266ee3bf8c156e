import { glob } from 'node:fs/promises';
import { join } from 'node:path';
import type { Mark } from '../../../shared/conversation/model.ts';
import type { Transcript } from '../../transfer/request.ts';
import { type Fields, fieldsOf, missingTranscript, stringOf, unknownShape } from '../conversation-format.ts';
import { outline, rewound } from '../conversation-outline.ts';
import { entriesOf } from './conversation-entries.ts';

/** Marks, or a number of turns that the person took back. */
type Change = Mark | number;

const HISTORY_MODES: unknown[] = [undefined, 'legacy', 'paginated'];

/** A file's name ends with its own id: the thread's, or after a rewind a second one. */
async function findRollout(folder: string, id: string): Promise<string> {
  const pattern = `{sessions,archived_sessions}/**/rollout-*${id}.jsonl`;
  for await (const path of glob(pattern, { cwd: folder })) return join(folder, path);
  throw missingTranscript(`The Codex session ${id}, which this one continues,`);
}

/** A fork or a rewind starts a new file, which names the part of an older one that comes before it. */
async function changesOf(folder: string, path: string, end: number, later: string[]): Promise<Change[]> {
  const changes: Change[] = [];
  let meta: Fields | undefined;

  function visit(line: Fields, marks: Mark[]): void {
    const payload = fieldsOf(line.payload);
    if (line.type === 'session_meta') meta ??= payload;
    if (payload.type === 'thread_rolled_back') changes.push(Number(payload.num_turns));
    changes.push(...marks);
  }

  await outline(path, { entriesOf, visit }, end);
  if (!meta && changes.length) throw unknownShape('it has no session_meta line');
  if (!HISTORY_MODES.includes(meta?.history_mode)) throw unknownShape('it keeps its history in a new way');
  if (!meta?.history_base) return changes;
  const { thread_id, end_byte_offset } = fieldsOf(meta.history_base);
  const id = stringOf(thread_id);
  if (!/^[\w-]+$/.test(id) || typeof end_byte_offset !== 'number' || later.includes(id)) {
    throw unknownShape('its history_base names no earlier file');
  }
  return [...(await changesOf(folder, await findRollout(folder, id), end_byte_offset, [...later, id])), ...changes];
}

export async function readConversation({ folder, path }: Transcript): Promise<Mark[]> {
  const marks: Mark[] = [];
  for (const change of await changesOf(folder, path, Infinity, [])) {
    if (typeof change !== 'number') marks.push(change);
    else if (change > 0) {
      const turns = marks.flatMap(({ kind }, index) => (kind === 'prompt' || kind === 'note' ? [index] : []));
      for (const mark of rewound(marks.splice(turns.at(-change) ?? 0))) marks.push(mark);
    }
  }
  return marks;
}
