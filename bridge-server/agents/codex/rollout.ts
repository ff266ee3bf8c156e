import { existsSync, statSync } from 'node:fs';
import type { Observation } from '../../../shared/sessions/observe.ts';
import type { Facts } from '../../../shared/sessions/session.ts';
import { oneAtATime } from '../../setup/timers.ts';
import type { Sink } from '../adapter.ts';
import { isHistory, isStale } from '../freshness.ts';
import { tail, timeOf } from '../tail.ts';
import { type Header, isHelperThread, readHeader } from './lines.ts';
import { accountOf, notesOf, VENDOR } from './notes.ts';
import { rolloutTranslator } from './translate.ts';
import type { WriterLocks } from './writer-lock.ts';

interface Surroundings {
  sink: Sink;
  locks: WriterLocks;
  isStarting(): boolean;
  /** For each thread, the file that was last reported. */
  latest: Map<string, string>;
}

/** Gives a function that reports what is new in one rollout. */
export function followRollout(path: string, { sink, locks, isStarting, latest }: Surroundings): () => Promise<void> {
  let header: Header | undefined;
  let file: ReturnType<typeof tail> | undefined;

  function factsOf(thread: Header, at: string): Partial<Facts> {
    const session = sink.session(thread.id);
    const parent = thread.forked_from_id;
    const provider = thread.model_provider ?? VENDOR;
    return {
      active_provider: VENDOR,
      account: accountOf(provider),
      workdir: session?.workdir ?? thread.cwd ?? null,
      // A fork's file refers to its parent's lines, and does not repeat them.
      task: (session ?? sink.session(parent ?? ''))?.task ?? null,
      native: { rollout: path, provider },
      ...(parent && { forked_from: { id: parent, at: timeOf(thread.timestamp, at) } }),
    };
  }

  /** A rewind moves a thread to a new file, and the old one then ends on the branch that was taken back. */
  function isLeftBehind(id: string): boolean {
    const session = sink.session(id);
    const current = latest.get(id) ?? (session && notesOf(session).rollout) ?? path;
    const changedAt = (file: string) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (current !== path && changedAt(current) > changedAt(path)) return true;
    latest.set(id, path);
    return false;
  }

  return oneAtATime(async () => {
    if (!existsSync(path)) return;
    header ??= await readHeader(path);
    if (!header || isHelperThread(header)) return;
    const { id, forked_from_id } = header;
    // A fork, and a history that was written for a handoff, come with their task.
    const hadTask = () => Boolean(forked_from_id) || sink.position(path) !== undefined;
    file ??= tail(path, sink.position(path), () => rolloutTranslator(hadTask()));
    const tailed = await file.next();
    if (!tailed) return;
    const { observations: seen, offset, fresh, modified_at } = tailed;
    const [first] = seen;
    if (first) {
      // Until a turn begins there is no session to show, so these lines are read again later.
      if (!sink.session(id) && !seen.some(({ signal }) => signal)) return;
      const opening = { at: first.at, facts: factsOf(header, first.at) };
      const pid = await locks.holderOf(id);
      const isOver = sink.session(id)?.pid || locks.isReleased(id) || isStale(modified_at) || isStarting();
      const presence: Observation = {
        at: modified_at,
        facts: { pid },
        ...(pid === null && isOver && { signal: { is: 'exit' } }),
      };
      const history = isHistory(seen, isStarting(), fresh);
      if (!isLeftBehind(id))
        await sink.report(id, { observations: [opening, ...seen, presence], history }, { path, offset });
    }
    file.advance(offset);
  });
}
