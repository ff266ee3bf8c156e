import { GROUP, regroup } from '../../shared/handoffs/groups.ts';
import { caseOf } from '../../shared/handoffs/handoff.ts';
import { offerReturn } from '../../shared/handoffs/return.ts';
import { grantUser } from '../../shared/host/away.ts';
import { groupExecutor, handoffExecutor } from '../../shared/host/executors.ts';
import { followSessions } from '../../shared/host/follow-sessions.ts';
import { handoffRoutes } from '../../shared/host/handoff-routes.ts';
import { scheduler } from '../../shared/host/scheduler.ts';
import { iso, MINUTE, SECOND } from '../../shared/time.ts';
import type { Adapter } from '../agents/adapter.ts';
import type { Sources } from '../sessions/sources.ts';
import { every } from '../setup/timers.ts';
import { type Core, callBy } from '../store/core.ts';
import { drafter } from './drafts.ts';
import { executionEffects } from './effects.ts';
import { endForgotten, endStranded } from './follower.ts';
import type { HandoffTable } from './handoff-table.ts';
import { createLauncher, type LaunchOptions } from './launcher.ts';
import { resendLost } from './resend.ts';
import { launchRoute } from './routes.ts';
import type { Transfers } from './transfers.ts';

const PERIOD = 2 * SECOND;

interface Parts extends Omit<LaunchOptions, 'settle'> {
  core: Core;
  sources: Sources;
  handoffs: HandoffTable;
  transfers: Transfers;
  adapterOf(source: string): Adapter;
  markRead(path: string, bytes: number): Promise<void>;
  signal: AbortSignal;
  warn(error: unknown): void;
}

/** Sets handoffs going: what follows sessions, what runs by the clock, and what the other features call. */
export function startHandoffs(parts: Parts) {
  const { core, sources, handoffs, transfers, signal, warn } = parts;
  const { state } = core;
  const settle = executionEffects(parts);
  const launcher = createLauncher(core, sources, { ...parts, settle });
  const drafts = drafter(core, sources);
  followSessions(core);
  core.onActions(() => regroup(state, callBy('relay')));

  async function offerReturns(): Promise<void> {
    for (const { id } of handoffs.returnsDue(iso(Date.now()))) {
      await sources.routesReady();
      await core.change('relay', (call) => {
        const subject = caseOf(state, handoffs.get(id));
        return subject && offerReturn(state, subject, call);
      });
    }
  }

  function tidyTransfers(): void {
    const open = [...state.openActions().map(({ id }) => handoffs.get(id)), ...handoffs.inFlight()];
    transfers.tidy(open.flatMap((handoff) => handoff?.continuation.transfer?.session_id ?? []));
  }

  const steps = [
    () => endStranded(core, handoffs, sources),
    () => resendLost(parts),
    drafts.storeRefused,
    grantUser(core, warn),
    scheduler({ ...parts, launcher, settle }, PERIOD),
    () => offerReturns().then(drafts.afterResets),
  ];
  for (const step of steps) every(PERIOD, signal, step, warn);
  every(MINUTE, signal, () => endForgotten(core).then(tidyTransfers), warn);

  return {
    settle,
    drafts,
    executors: { handoff: handoffExecutor(state, launcher), [GROUP]: groupExecutor(core) },
    routes: [...handoffRoutes({ core, sources, launcher, handoffs }), launchRoute(launcher)],
  };
}
