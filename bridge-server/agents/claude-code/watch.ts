import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Refusal } from '../../../shared/refusal.ts';
import type { Observation, Signal } from '../../../shared/sessions/observe.ts';
import type { Session } from '../../../shared/sessions/session.ts';
import { iso, SECOND } from '../../../shared/time.ts';
import { every, oneAtATime } from '../../setup/timers.ts';
import type { WatchOptions } from '../adapter.ts';
import { isAbandoned, isHistory, isStale, readRecent } from '../freshness.ts';
import { argumentsOf } from '../processes.ts';
import { type Tailed, tail } from '../tail.ts';
import { folderWatches, namesIn } from '../watch-folder.ts';
import { notesOf } from './notes.ts';
import { restrictionsIn } from './permissions.ts';
import { isInAnotherNamespace, livePresences, type Presence, signalOf } from './presence.ts';
import { transcriptTranslator } from './translate.ts';

interface Options extends WatchOptions {
  folder: string;
  accountPrefix: string;
  /** True for a folder that a hook has just named. What it is calling about is news, not history. */
  late?: boolean;
  /** The relay's own questions to the CLI run here, and are not sessions. */
  probeDirectory: string;
}

/** A fork starts with a copy of its parent's lines. Neither an earlier process's exit nor its failure is this one's. */
function ofThisProcess({ observations }: Tailed, { startedAt = 0 }: Presence): Observation[] {
  const started = iso(startedAt);
  const hasBegun = observations.some(({ at, signal }) => signal?.is === 'prompt' && at >= started);
  return observations.filter(
    ({ at, signal }) => signal?.is !== 'exit' && !(hasBegun && signal?.is === 'failure' && at < started),
  );
}

/** Follows the sessions of one config folder: what they did, from transcripts, and what they do, from presence files. */
export function watchConfigFolder({ folder, accountPrefix, probeDirectory, late, ...watching }: Options) {
  const { sink, signal, recentSpan, warn } = watching;
  const projects = join(folder, 'projects');
  const presenceFolder = join(folder, 'sessions');
  const ensureWatch = folderWatches(signal);
  const readers = new Map<string, () => Promise<void>>();
  const known = { active_provider: 'anthropic', native: { config_folder: folder } };
  const own = () => sink.sessions().filter((session) => notesOf(session).config_folder === folder);
  let presences = new Map<string, Presence>();
  let starting = !late;
  /** A failure is a transcript's last line, so no later write would bring a read that was not stored back. */
  const toRetry = new Set<string>();

  /** The transcript lags behind the presence file, so the latter has the last word. */
  function lastWord(tailed: Tailed, presence: Presence | undefined): Signal | undefined {
    if (presence) return presence.status === 'waiting' || tailed.fresh ? signalOf(presence) : undefined;
    return isStale(tailed.modified_at) || (starting && existsSync(presenceFolder)) ? { is: 'exit' } : undefined;
  }

  function follow(path: string): () => Promise<void> {
    const id = basename(path, '.jsonl');
    const position = sink.position(path);
    const file = tail(path, position, () => transcriptTranslator(path, accountPrefix, Boolean(sink.session(id)?.task)));
    return oneAtATime(async () => {
      const tailed = await file.next();
      if (!tailed) return void readers.delete(path);
      const presence = presences.get(id);
      const seen = presence ? ofThisProcess(tailed, presence) : tailed.observations;
      const [first] = seen;
      if (first && (sink.session(id) || seen.some(({ signal }) => signal))) {
        const opening = { at: first.at, facts: { ...known, native: { ...known.native, transcript: path } } };
        const observations = [opening, ...seen, { at: tailed.modified_at, signal: lastWord(tailed, presence) }];
        await sink.report(
          id,
          { observations, history: isHistory(seen, starting, tailed.fresh) },
          { path, offset: tailed.offset },
        );
      } else if (tailed.fresh) return;
      file.advance(tailed.offset);
    });
  }

  function read(path: string): Promise<void> {
    const reader = readers.get(path) ?? follow(path);
    readers.set(path, reader);
    toRetry.delete(path);
    return reader().catch((error) => {
      if (error instanceof Refusal) toRetry.add(path);
      warn(error);
    });
  }

  async function readSession(session: Session): Promise<void> {
    const { transcript } = notesOf(session);
    if (transcript) await read(transcript);
  }

  function arrival(presence: Presence, session: Session | undefined): Observation['facts'] {
    const commandLine = isInAnotherNamespace(presence) ? null : argumentsOf(presence.pid);
    const native = { ...known.native, restrictions: commandLine && restrictionsIn(commandLine) };
    return { ...known, native, pid: presence.pid, workdir: session?.workdir ?? presence.cwd ?? null };
  }

  const checkProcesses = oneAtATime(async () => {
    const before = presences;
    presences = livePresences(presenceFolder, before);
    const reports = [...presences].map(([id, presence]) => {
      const session = sink.session(id);
      const isNew = session?.pid !== presence.pid;
      if (presence.cwd === probeDirectory || (!isNew && before.get(id)?.status === presence.status)) return undefined;
      const facts = isNew ? arrival(presence, session) : {};
      const startsTurn = before.get(id)?.status === 'idle' && presence.status === 'busy';
      const observation: Observation = {
        at: iso(Date.now()),
        facts,
        signal: startsTurn ? { is: 'prompt' } : signalOf(presence),
      };
      return sink.report(id, { observations: [observation], history: starting });
    });
    await Promise.all(reports).catch((error) => {
      presences = before;
      throw error;
    });
    for (const session of own()) {
      if (presences.has(session.id) || (session.pid === null && !isAbandoned(session))) continue;
      await readSession(session);
      const at = session.pid === null || starting ? session.updated_at : iso(Date.now());
      await sink.report(session.id, { observations: [{ at, facts: { pid: null }, signal: { is: 'exit' } }] });
    }
  });

  /** True when one of them has appeared or been replaced. */
  function watchRoots(): boolean {
    const again = () => void discover().catch(warn);
    return [
      ensureWatch(folder, (name) => (name === 'projects' || name === 'sessions') && again()),
      ensureWatch(projects, again),
      ensureWatch(presenceFolder, () => checkProcesses().catch(warn)),
    ].includes(true);
  }

  /** Watches folders that have appeared, and reads what is already in them. */
  const discover = oneAtATime(async () => {
    watchRoots();
    await checkProcesses().catch(warn);
    const found = namesIn(projects)
      .map((name) => join(projects, name))
      .filter((project) => ensureWatch(project, (name) => name.endsWith('.jsonl') && read(join(project, name))));
    await readRecent(found, { recentSpan, signal }, (path) => presences.has(basename(path, '.jsonl')), read);
  });

  async function poll(): Promise<void> {
    await Promise.all([...toRetry].map(read));
    await (watchRoots() ? discover() : checkProcesses());
  }

  every(2 * SECOND, signal, poll, warn);
  // Network and virtual file systems send no events.
  every(
    30 * SECOND,
    signal,
    async () => {
      await discover();
      for (const session of own()) if (session.pid !== null) await readSession(session);
    },
    warn,
  );

  return {
    ready: discover()
      .catch(warn)
      .finally(() => {
        starting = false;
      }),
    read,
    hasProcess: (id: string) => presences.has(id),
    presenceOf: (id: string) => presences.get(id),
    async refresh(session: Session): Promise<void> {
      await checkProcesses();
      await readSession(session);
    },
  };
}
