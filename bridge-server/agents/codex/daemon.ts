import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Signal } from '../../../shared/sessions/observe.ts';
import type { Session } from '../../../shared/sessions/session.ts';
import { iso, SECOND } from '../../../shared/time.ts';
import { every, oneAtATime } from '../../setup/timers.ts';
import type { WatchOptions } from '../adapter.ts';
import type { Ask } from './app-server.ts';
import type { DaemonConnection } from './daemon-socket.ts';
import { notesOf } from './notes.ts';

const statusSchema = z.object({ type: z.string(), activeFlags: z.array(z.string()).default([]) });
type ThreadStatus = z.infer<typeof statusSchema>;

const statusChange = z.object({ threadId: z.string(), status: statusSchema });

interface ApprovalWait {
  wait: AbortController;
  /** For a subagent's thread, its session. */
  parent?: string;
}

interface Files {
  ready: Promise<unknown>;
  /** Brings a session up to date from its rollout. */
  refresh(session: Session): Promise<void>;
}

export function daemonSocket(home: string): string {
  return join(home, 'app-server-control', 'app-server-control.sock');
}

export async function statusOf(ask: Ask, threadId: string): Promise<ThreadStatus> {
  const answer = z.object({ thread: z.object({ status: statusSchema }) });
  return (await ask('thread/read', { threadId }, answer)).thread.status;
}

/** A daemon that is stopping, or has never met the thread, does not hold it. */
const holding = ({ ask }: DaemonConnection, threadId: string) =>
  statusOf(ask, threadId).catch(() => statusSchema.parse({ type: 'notLoaded' }));

/** A subagent's thread is no session, so its parent waits in its place. */
function signalOf({ type, activeFlags }: ThreadStatus, session: Session, subagentWaits: boolean): Signal | undefined {
  const asksApproval = activeFlags.includes('waitingOnApproval') || (subagentWaits && !session.block);
  const forApproval = asksApproval && notesOf(session).policy.reviewer === 'user';
  const isWaiting = forApproval || activeFlags.includes('waitingOnUserInput');
  if (type === 'notLoaded' || isWaiting === (session.status === 'waiting') || session.continued_in) return undefined;
  if (isWaiting) return { is: 'waiting', detail: forApproval ? 'your approval' : 'your answer' };
  return { is: type === 'active' ? 'working' : 'idle' };
}

/**
 * Listens to Codex's shared daemon while a session is open, for the waits that leave no line in a rollout.
 * Gives a function that catches up with it now.
 */
export function watchDaemon(home: string, options: WatchOptions, files: Files) {
  const { sink, signal, warn } = options;
  const path = daemonSocket(home);
  const changed = new Set<string>();
  /** The process that each session had when the daemon was last asked about it. */
  const asked = new Map<string, number | null>();
  let daemon: DaemonConnection | undefined;
  const approvalWaits = new Map<string, ApprovalWait>();

  function lookAgain(id: string | undefined): void {
    if (!id || !sink.session(id)) return;
    changed.add(id);
    update().catch(warn);
  }

  function followApprovals(id: string, { activeFlags }: ThreadStatus, { closed }: DaemonConnection): void {
    if (!activeFlags.includes('waitingOnApproval')) {
      const ended = approvalWaits.get(id);
      ended?.wait.abort();
      approvalWaits.delete(id);
      lookAgain(ended?.parent);
    } else if (!approvalWaits.has(id)) {
      const entry: ApprovalWait = { wait: new AbortController() };
      approvalWaits.set(id, entry);
      const until = AbortSignal.any([entry.wait.signal, closed]);
      Promise.all([import('./permission-prompt.ts'), files.ready])
        .then(async ([{ offerApprovals }]) => {
          const owner = await offerApprovals(path, id, options, until);
          if (owner && owner !== id) entry.parent = owner;
          lookAgain(entry.parent);
        })
        .catch((error) => until.aborted || warn(error));
    }
  }

  function onNotice(method: string, params: unknown): void {
    const change = method === 'thread/status/changed' && statusChange.safeParse(params).data;
    if (!change) return;
    const { threadId: id, status } = change;
    if (daemon) followApprovals(id, status, daemon);
    lookAgain(id);
  }

  async function look(known: Session, connection: DaemonConnection): Promise<void> {
    changed.delete(known.id);
    asked.set(known.id, known.pid);
    await files.refresh(known);
    const status = await holding(connection, known.id);
    followApprovals(known.id, status, connection);
    const session = sink.session(known.id) ?? known;
    const daemon_pid = status.type === 'notLoaded' ? null : session.pid;
    const news = signalOf(
      status,
      session,
      approvalWaits.values().some(({ parent }) => parent === session.id),
    );
    if (!news && daemon_pid === notesOf(session).daemon_pid) return;
    const at = news ? iso(Date.now()) : session.updated_at;
    await sink.report(session.id, { observations: [{ at, signal: news, facts: { native: { daemon_pid } } }] });
  }

  /** A subagent's thread is no session, and may have begun to wait before this connection was made. */
  async function lookAtSubagents(connection: DaemonConnection): Promise<void> {
    const { data: loaded } = await connection.ask('thread/loaded/list', {}, z.object({ data: z.array(z.string()) }));
    for (const id of loaded.filter((id) => !sink.session(id)))
      followApprovals(id, await holding(connection, id), connection);
  }

  const update = oneAtATime(async () => {
    const open = existsSync(path) ? sink.sessions().filter(({ pid }) => pid !== null) : [];
    if (open.length && !daemon?.isOpen()) {
      asked.clear();
      approvalWaits.clear();
      // A daemon that was killed leaves its socket behind.
      daemon = await (await import('./daemon-socket.ts')).joinDaemon(path, onNotice).catch(() => undefined);
      if (daemon) await lookAtSubagents(daemon);
    }
    if (!open.length || signal.aborted) daemon?.close();
    for (const session of open) {
      const isDue = changed.has(session.id) || asked.get(session.id) !== session.pid;
      if (isDue && daemon?.isOpen()) await look(session, daemon);
    }
  });

  every(2 * SECOND, signal, update, warn);
  signal.addEventListener('abort', () => daemon?.close(), { once: true });
  return update;
}
