import { conclude } from '../../shared/handoffs/end.ts';
import { abandonLaunch, adoptFork, followHandoff } from '../../shared/handoffs/follow.ts';
import { caseOf, type Handoff, requireCase, statusOf } from '../../shared/handoffs/handoff.ts';
import { sessionKey } from '../../shared/sessions/session.ts';
import type { Changes } from '../../shared/state.ts';
import { iso } from '../../shared/time.ts';
import { isRunning } from '../agents/processes.ts';
import type { Sources } from '../sessions/sources.ts';
import { type Core, callBy } from '../store/core.ts';
import type { HandoffTable } from './handoff-table.ts';

/** Moves handoffs along as their sessions change, in the same transaction. */
export function followSessions(core: Core, handoffs: HandoffTable): void {
  function follow(handoff: Handoff | undefined): Changes | undefined {
    const subject = caseOf(core.state, handoff);
    return subject && followHandoff(core.state, subject, callBy('relay'));
  }
  function adopt(key: string): Changes | undefined {
    const fork = core.state.session(key);
    if (!fork?.forked_from) return undefined;
    const subject = caseOf(core.state, handoffs.latest(sessionKey({ ...fork, id: fork.forked_from.id })));
    return subject && adoptFork(core.state, subject, fork);
  }
  core.onSession(
    ({ key, realm }) =>
      follow(handoffs.latest(key)) ?? (realm === 'local' ? (adopt(key) ?? follow(handoffs.parentOf(key))) : undefined),
  );
}

/** Ends the handoffs that no session will ever move: never resumed, or resumed by a process that has gone. */
export async function endStranded(core: Core, handoffs: HandoffTable, sources: Sources): Promise<void> {
  const { state } = core;
  for (const handoff of handoffs.inFlight()) {
    const subject = caseOf(state, handoff);
    const launch = handoff.plan?.launch;
    const abandoned = launch?.pid && !isRunning(launch.pid);
    if (!subject || !(abandoned || statusOf(subject, iso(Date.now())) === 'expired')) continue;
    // Its last words may be on disk and not read yet.
    await sources.ready;
    await sources.refresh(state.session(launch?.session_key ?? '') ?? subject.session);
    await core.change('relay', (call) => {
      const current = requireCase(state, handoff.id);
      if (current.handoff.stage !== handoff.stage) return undefined;
      return abandoned
        ? abandonLaunch(current, `The agent exited before ${handoff.target} answered`, call)
        : conclude(current, 'expired', 'It was not resumed in time', call);
    });
  }
}
