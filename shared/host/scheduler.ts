import { type Case, caseOf, requireCase } from '../handoffs/handoff.ts';
import { release, shouldStart } from '../handoffs/schedule.ts';
import { Refusal } from '../refusal.ts';
import { isResting, type Session } from '../sessions/session.ts';
import { after, iso, MINUTE } from '../time.ts';
import type { Core } from './core.ts';
import type { HandoffIndex, Launcher, Sources } from './ports.ts';

interface Parts {
  core: Core;
  handoffs: HandoffIndex;
  sources: Sources;
  launcher: Launcher;
  adapterOf(source: string): { continuesByItself?(session: Session): boolean };
  settle(): Promise<void>;
}

/**
 * Gives the step that starts unattended handoffs. It compares stored times with the clock and sets no timer, so sleep
 * and restarts change nothing. It starts one handoff per call, which staggers the sessions of one limit.
 */
export function scheduler({ core, handoffs, sources, launcher, adapterOf, settle }: Parts, period: number) {
  const { state } = core;
  const timesSeenDue = new Map<string, number>();
  const inFlight = () => handoffs.inFlight().flatMap((handoff) => caseOf(state, handoff) ?? []);

  async function isReady({ handoff: { id }, session }: Case): Promise<boolean> {
    const times = timesSeenDue.get(id) ?? 0;
    timesSeenDue.set(id, times + 1);
    await sources.refresh(session);
    const subject = requireCase(state, id);
    const continuesByItself = adapterOf(session.source).continuesByItself?.(subject.session) ?? false;
    return subject.handoff.stage === 'scheduled' && shouldStart(subject, continuesByItself, times * period);
  }

  async function releaseNext(): Promise<void> {
    const now = iso(Date.now());
    const due = inFlight().filter(({ handoff }) => handoff.stage === 'scheduled' && (handoff.starts_at ?? '') <= now);
    if (!due.length) return timesSeenDue.clear();
    await sources.routesReady();
    const ready = await Promise.all(due.map(isReady));
    const next = due[ready.indexOf(true)];
    if (next) await core.change('relay', (call) => release(requireCase(state, next.handoff.id), call));
  }

  /** Hands it back to the person, with the reason. Resume still works if its nonce was not spent. */
  function giveUp(id: string, why: string): Promise<void> {
    return core.change('relay', ({ now: at, actor }) => {
      const { handoff } = requireCase(state, id);
      const { plan, session_key } = handoff;
      return {
        handoffs: [{ ...handoff, plan: plan && { ...plan, unattended: false } }],
        events: [{ at, category: 'relay', kind: 'resume_needed', actor, session_key, summary: why }],
      };
    });
  }

  async function resumeNext(): Promise<void> {
    const { id, plan } =
      inFlight().find(({ handoff: h }) => h.stage === 'executed' && h.plan?.unattended && h.plan.resume_nonce)
        ?.handoff ?? {};
    if (!id || !plan?.resume_nonce) return;
    try {
      const { terminal, command } = await launcher.resume('relay', id, plan.resume_nonce);
      if (!terminal) await giveUp(id, `No terminal could be opened. Run: ${command}`);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      await giveUp(id, `${error.message} ${error.hint}`);
    }
  }

  /** A crash, a terminal that never ran its command, or a dialog. A second launch might double the first. */
  async function reportStuck(): Promise<void> {
    for (const { handoff } of inFlight()) {
      const { id, stage, plan, continuation } = handoff;
      if (stage === 'scheduled' || continuation.kind !== 'launch' || !plan?.unattended || plan.resume_nonce) continue;
      if (after(plan.executed_at, MINUTE) > iso(Date.now())) continue;
      const resumed = plan.launch && state.session(plan.launch.session_key);
      if (!plan.launch) await giveUp(id, `The agent has not started. Run: bridgedeck resume ${id}`);
      else if (!resumed || isResting(resumed)) await giveUp(id, 'The agent has not begun. Look at its terminal');
    }
  }

  return async (): Promise<void> => {
    if (state.isPaused()) return;
    await reportStuck();
    await releaseNext();
    await settle();
    await resumeNext();
  };
}
