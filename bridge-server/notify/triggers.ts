import type { JournalEvent } from '../../shared/events.ts';
import { SESSION_UPDATED } from '../../shared/sessions/observe.ts';
import type { Session } from '../../shared/sessions/session.ts';
import type { State } from '../../shared/state.ts';
import { relative } from '../../shared/time.ts';
import type { Notifier } from './notifier.ts';

interface Drafts {
  forBlock(sessionKey: string): Promise<void>;
  leftUnanswered(): Promise<JournalEvent[]>;
}

/** What committed events call for: a proposal, a notification, or both. */
export function triggers(state: State, drafts: Drafts, notifier: Notifier, warn: (error: unknown) => void) {
  async function respond(session: Session, { category, kind, summary, data }: JournalEvent): Promise<void> {
    const history = data?.history === true;
    switch (`${category} ${kind}`) {
      case 'relay blocked':
        // The notification tells of the proposal, but must not depend on it.
        await drafts.forBlock(session.key).catch(warn);
        return history ? undefined : notifier.blocked(session);
      case 'relay needs_input':
        return history ? undefined : notifier.waiting(session);
      case 'relay headroom_low': {
        const resets = typeof data?.resets_at === 'string' ? `It resets ${relative(data.resets_at, Date.now())}.` : '';
        return notifier.announce(summary, resets);
      }
      case 'relay return_offered':
        return notifier.inform(session, 'can go back', `${summary}.`);
      case 'relay route_reset':
        return notifier.inform(session, 'can continue', `${summary}.`);
      case 'relay second_writer':
        return history ? undefined : notifier.inform(session, 'is at work in two agents', summary);
      case 'decision failed': {
        // Nobody is watching one that the relay resumed by itself. A new block has its own notification.
        const { plan, successor } = state.handoff(String(data?.action_id)) ?? {};
        const blockedSince = state.session(successor ?? '')?.block?.since ?? '';
        const isUntold = plan?.unattended && blockedSince < plan.executed_at;
        return isUntold ? notifier.inform(session, 'did not continue', summary) : undefined;
      }
      case 'relay resume_needed':
        return notifier.inform(session, 'is ready to resume', summary);
      case 'decision grant_used':
        return notifier.inform(
          session,
          'continues under your grant',
          `${summary}. To revoke it: bridgedeck grant revoke ${data?.grant_id}`,
        );
    }
  }

  function trigger(events: JournalEvent[]): void {
    const reported = new Set<string>();
    for (const event of events) {
      const session = state.session(event.session_key ?? '');
      if (!session) continue;
      if (event.category === 'agent' || event.kind === SESSION_UPDATED) reported.add(session.key);
      else respond(session, event).catch(warn);
      if (event.category === 'relay' && event.kind === 'blocked') reported.delete(session.key);
    }
    // An agent that tried again is back in the same block, and its proposal went stale or was never made.
    for (const key of reported) drafts.forBlock(key).catch(warn);
  }

  drafts.leftUnanswered().then(trigger, warn);
  return trigger;
}
