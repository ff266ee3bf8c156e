import type { Case, Continuation } from '../shared/handoffs/handoff.ts';
import type { Offer } from '../shared/handoffs/routes.ts';
import type { Session } from '../shared/sessions/session.ts';
import type { Changes, State } from '../shared/state.ts';
import { HOUR } from '../shared/time.ts';
import type { Adapter } from './agents/adapter.ts';
import { actionTable } from './approvals/action-table.ts';
import { handoffTable } from './handoffs/handoff-table.ts';
import { createTransfers, type TransferOptions } from './handoffs/transfers.ts';
import { offersFor } from './sessions/offers.ts';
import { sessionTable } from './sessions/session-table.ts';
import type { Config } from './setup/config.ts';
import { shellLine, withEnvironment } from './setup/shell.ts';
import { createCore } from './store/core.ts';
import type { Database } from './store/database.ts';
import { openJournal } from './store/journal.ts';

/** Backs the rules' `State` with the features' tables and the agents' adapters. */
export function relayState(
  db: Database,
  adapters: Adapter[],
  config: Config,
  extraModels: string[],
  transferOptions: TransferOptions,
) {
  const journal = openJournal(db);
  const sessions = sessionTable(db, journal, config.recent_hours * HOUR);
  const actions = actionTable(db, journal);
  const handoffs = handoffTable(db);

  function adapterOf(source: string): Adapter {
    const adapter = adapters.find((adapter) => adapter.source === source);
    if (!adapter) throw new Error(`No adapter reads ${source} sessions`);
    return adapter;
  }

  function startOf({ session, handoff }: Pick<Case, 'session' | 'handoff'>) {
    const start = handoff.continuation.kind === 'launch' && adapterOf(handoff.target_source).start?.(session, handoff);
    if (!start) return undefined;
    const { notice = null, unsafe = false } = adapterOf(session.source).unfenced?.(session) ?? {};
    // A handoff that waited out the session's own limit has also waited for the old process to continue, and it did not.
    const ownReset = session.status === 'blocked' && session.block?.resets_at;
    const outwaited = ownReset && handoff.starts_at !== null && ownReset <= handoff.starts_at;
    return { ...start, notice, unsafe: unsafe && !outwaited };
  }

  function continuation(session: Session, target: Offer, rewritten: boolean): Continuation {
    const planned = rewritten
      ? transfers.continuation(state, session, target)
      : adapterOf(target.source).continuation(session, target);
    if (session.job) {
      const fields = [
        { label: 'Job', value: `${session.job.id} continues in the queue, with its profile's permissions` },
      ];
      return { kind: 'requeue', permission_mode: null, restrictions: [], fields, transfer: planned.transfer };
    }
    const unfenced = planned.kind === 'launch' && adapterOf(session.source).unfenced?.(session);
    return unfenced ? { ...planned, notice: unfenced.notice } : planned;
  }

  const transfers = createTransfers(adapterOf, transferOptions);
  const isPortable = (session: Session) =>
    Boolean(session.workdir && adapterOf(session.source).portable?.transcriptOf(session));

  const state: State = {
    // What an earlier run saw of a source that this one does not watch would be out of date.
    sessions: () => sessions.listed().filter((session) => adapters.some(({ source }) => source === session.source)),
    session: (key) => {
      const session = sessions.get(key);
      return adapters.some(({ source }) => source === session?.source) ? session : undefined;
    },
    cooldowns: sessions.cooldowns.get,
    meters: sessions.meters.get,
    isPaused: () => db.note<boolean>('paused') ?? false,
    action: actions.get,
    openActions: actions.open,
    handoff: handoffs.get,
    latestHandoff: handoffs.latest,
    parentHandoff: handoffs.parentOf,
    events: journal.events.find,
    countEvents: journal.events.count,
    offers(session) {
      const others = isPortable(session)
        ? adapters.filter(({ portable, source }) => portable && source !== session.source)
        : [];
      return offersFor(adapterOf(session.source), others, session, config, extraModels);
    },
    isPortable,
    continuation,
    resumeCommand(session, handoff) {
      const start = startOf({ session, handoff });
      return start
        ? { shell: shellLine(withEnvironment(start.argv, start.env), start.cwd), notice: start.notice }
        : null;
    },
  };

  function write(changes: Changes): void {
    for (const session of changes.sessions ?? []) sessions.put(session);
    if (changes.cooldowns) sessions.cooldowns.set(changes.cooldowns);
    if (changes.meters) sessions.meters.set(changes.meters);
    for (const action of changes.actions ?? []) actions.put(action);
    for (const handoff of changes.handoffs ?? []) handoffs.put(handoff);
  }

  return { core: createCore(journal, state, write), sessions, handoffs, transfers, adapterOf, startOf };
}
