import { join } from 'node:path';
import type { Observation } from '../../../shared/sessions/observe.ts';
import { messageOf } from '../../../shared/text.ts';
import { iso, SECOND } from '../../../shared/time.ts';
import { oneAtATime } from '../../setup/timers.ts';
import type { Sink } from '../adapter.ts';
import { livePresences, type Presence } from '../claude-code/presence.ts';
import { type Diagnostics, readDiagnostics, readModels } from './client.ts';
import { childOf, lastWrittenIn, type Match, openIn, placeholderId } from './conversation.ts';
import { airlockNotes } from './notes.ts';
import type { Ownership } from './ownership.ts';
import { newsIn } from './reading.ts';
import type { SessionFile } from './session-files.ts';

/** Airlock restarts a router that dies, on the same port. */
const RESTART_GRACE = 3 * SECOND;

export interface Surroundings {
  sink: Sink;
  ownership: Ownership;
  configFolder: string;
  /** The directory of the router that the person named. */
  directory: string | undefined;
  /** True during the relay's first look round, when all that it finds is history. */
  isStarting(): boolean;
  files(): SessionFile[];
  /** Whether another router has this conversation. */
  isTaken(id: string): boolean;
}

export type Follower = ReturnType<typeof followRouter>;

/** Reports one router's doings to the conversation that runs through it. */
export function followRouter(url: string, surroundings: Surroundings) {
  const { sink, ownership, configFolder, directory, isStarting, files, isTaken } = surroundings;
  const placeholder = placeholderId(url);
  const stored = sink.sessions().find((session) => airlockNotes(session).router?.url === url);
  let previous = airlockNotes(stored).router ?? undefined;
  let match: Match | undefined = stored && { id: stored.id, certain: false };
  let presences = new Map<string, Presence>();
  let models: { instance: string; ids: string[] } | undefined;
  let outage: { since: number; cause: string } | undefined;

  function findConversation({ events }: Diagnostics, owner: number | undefined, workdir: string | null) {
    presences = livePresences(join(configFolder, 'sessions'), presences);
    const open = [...presences.values()];
    // The process outlasts its session id, which `/clear` changes.
    const same = open.find(({ pid }) => pid === match?.pid);
    if (match && same) return { ...match, id: same.sessionId };
    const child = owner && childOf(owner, open);
    if (child) return child;
    if (match && match.id !== placeholder) {
      return isTaken(match.id) ? undefined : { ...match, pid: presences.get(match.id)?.pid };
    }
    // A router starts before its Claude Code. Until that makes a request, any conversation here is an older one.
    if (!directory && events.every(({ kind }) => kind)) return undefined;
    const free = open.filter(({ sessionId }) => !owner && !isTaken(sessionId));
    const isFree = (id: string) => !presences.has(id) && !isTaken(id);
    const guess = workdir && (openIn(workdir, free) ?? lastWrittenIn(workdir, configFolder, isFree));
    return guess || { id: placeholder, certain: false };
  }

  async function report(diagnostics: Diagnostics, startedBefore: boolean): Promise<void> {
    const file = files().find((file) => file.url === url && file.instance_id === diagnostics.instance_id);
    const workdir = diagnostics.workdir ?? file?.workdir ?? directory ?? null;
    const left = match?.id;
    const found = findConversation(diagnostics, diagnostics.owner_pid ?? file?.owner_pid ?? undefined, workdir);
    if (!found) return;
    match = found;
    const { id } = found;
    await ownership.take(id, left === placeholder ? placeholder : undefined);

    const canPin = (file?.schema_version ?? 0) >= 2;
    const reading = { url, diagnostics, workdir, canPin, models: models?.ids ?? [], presence: presences.get(id) };
    const news = newsIn(reading, previous, sink.session(id));
    if (!news) return;
    const history = news.stale || (startedBefore && previous?.instance !== diagnostics.instance_id);
    // These share a commit. The entries go apart because only the last few of a history's would be kept.
    await Promise.all([
      news.entries.length && sink.report(id, { observations: news.entries }),
      sink.report(id, { observations: news.changes, history }),
      left && left !== id && left !== placeholder && note(left, { facts: { native: { router: null, cooling: [] } } }),
    ]);
    previous = news.router;
  }

  async function note(id: string, observation: Omit<Observation, 'at'>): Promise<void> {
    // The conversation may have moved to another router.
    if (airlockNotes(sink.session(id)).router?.url !== url) return;
    await sink.report(id, { observations: [{ at: iso(Date.now()), ...observation }] });
  }

  async function reportGone(): Promise<void> {
    if (!match || !previous?.live) return;
    previous = { ...previous, live: false };
    await note(match.id, {
      facts: { native: { router: previous, cooling: [] } },
      event: { kind: 'router_gone', summary: 'The Airlock router no longer answers' },
      signal: sink.session(match.id)?.pid ? undefined : { is: 'exit' },
    });
  }

  async function read(): Promise<Diagnostics | undefined> {
    try {
      const diagnostics = await readDiagnostics(url);
      const { routes, instance_id: instance } = diagnostics;
      if (!routes && models?.instance !== instance) models = { instance, ids: await readModels(url) };
      outage = undefined;
      return diagnostics;
    } catch (error) {
      outage = { since: outage?.since ?? Date.now(), cause: messageOf(error) };
      return undefined;
    }
  }

  const isGone = () => outage !== undefined && Date.now() - outage.since >= RESTART_GRACE;

  return {
    isGone,
    /** Undefined while the router does not answer. */
    match: () => (outage ? undefined : match),
    problem: () => outage && `The router at ${url} cannot be read: ${outage.cause}. Check that its session is open.`,
    look: oneAtATime(async () => {
      const startedBefore = isStarting();
      const diagnostics = await read();
      if (diagnostics) await report(diagnostics, startedBefore);
      else if (isGone()) await reportGone();
    }),
  };
}
