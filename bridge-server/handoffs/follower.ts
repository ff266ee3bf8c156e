import { conclude, supersede, UNWANTED } from '../../shared/handoffs/end.ts';
import { abandonLaunch } from '../../shared/handoffs/follow.ts';
import { caseOf, openCase, requireCase, statusOf } from '../../shared/handoffs/handoff.ts';
import { iso } from '../../shared/time.ts';
import { isRunning } from '../agents/processes.ts';
import type { Sources } from '../sessions/sources.ts';
import type { Core } from '../store/core.ts';
import type { HandoffTable } from './handoff-table.ts';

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

/** A proposal leaves the inbox when its session leaves the list. */
export async function endForgotten(core: Core): Promise<void> {
  const { state } = core;
  const listed = new Set(state.sessions().map(({ key }) => key));
  for (const { id, session_key } of state.openActions()) {
    if (session_key === null || listed.has(session_key)) continue;
    await core.change('relay', (call) => {
      const open = openCase(state, session_key, call.now);
      return open?.handoff.id === id ? supersede(open, UNWANTED.forgotten, call) : undefined;
    });
  }
}
