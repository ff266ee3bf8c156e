import { type Case, caseOf, requireCase } from '../../shared/handoffs/handoff.ts';
import { isResting, type Session } from '../../shared/sessions/session.ts';
import type { State } from '../../shared/state.ts';
import { after, iso, SECOND } from '../../shared/time.ts';
import type { Adapter } from '../agents/adapter.ts';
import type { Sources } from '../sessions/sources.ts';
import type { Core } from '../store/core.ts';
import type { HandoffTable } from './handoff-table.ts';

/** Codex may hold its first message back for up to 15 s while it asks about its limits. */
const PATIENCE = 20 * SECOND;

interface Parts {
  core: Core;
  sources: Sources;
  handoffs: HandoffTable;
  adapterOf(source: string): Adapter;
}

/** The session that was resumed a while ago, if it has not been given any message since. */
function unprompted(state: State, { handoff }: Case, now: string): Session | undefined {
  const launch = handoff.stage === 'launched' && handoff.continuation.kind === 'launch' && handoff.plan?.launch;
  if (!launch || launch.resent || after(launch.at, PATIENCE) > now) return undefined;
  const session = state.session(launch.session_key);
  const [prompt] = state.events({
    categories: ['agent'],
    kinds: ['prompt'],
    session_key: launch.session_key,
    limit: 1,
  });
  return session && isResting(session) && (prompt?.at ?? '') < launch.at ? session : undefined;
}

/** Sends the approved message once more to an agent that has opened the session and lost it. */
export async function resendLost({ core, sources, handoffs, adapterOf }: Parts): Promise<void> {
  const { state } = core;
  for (const handoff of handoffs.inFlight()) {
    const subject = caseOf(state, handoff);
    const seen = subject && unprompted(state, subject, iso(Date.now()));
    const resend = seen && adapterOf(seen.source).resend;
    if (!seen || !resend) continue;
    await sources.ready;
    await sources.refresh(seen);
    const session = await core.decide('relay', ({ now }) => {
      const current = requireCase(state, handoff.id);
      const { plan } = current.handoff;
      const open = unprompted(state, current, now);
      if (!open?.pid || !plan?.launch) return { value: undefined, changes: {} };
      const marked = { ...current.handoff, plan: { ...plan, launch: { ...plan.launch, resent: true } } };
      return { value: open, changes: { handoffs: [marked] } };
    });
    if (session) await resend(session, handoff);
  }
}
