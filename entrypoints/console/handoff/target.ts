import { signal } from '@preact/signals';
import type { SessionDetail } from '../../../shared/api.ts';
import type { Choice } from '../../../shared/handoffs/choice.ts';
import { type HandoffView, isUnderway } from '../../../shared/handoffs/handoff.ts';
import type { Route } from '../../../shared/handoffs/routes.ts';
import type { SessionView } from '../../../shared/sessions/view.ts';
import { attempt } from '../../../shared/ui/toast.tsx';
import { relay } from '../relay/client.ts';

/** A session and its latest handoff, from the overview or from its own page. */
export interface Subject {
  session: SessionView;
  handoff?: HandoffView | null;
}

/** The choices that the relay has not answered yet, by session key. */
const unanswered = signal<Record<string, Choice | undefined>>({});

export function choiceInFlight({ key }: SessionView): Choice | undefined {
  return unanswered.value[key];
}

export function isChoosing(session: SessionView): boolean {
  return choiceInFlight(session) !== undefined;
}

export function isEditable({ status }: HandoffView): boolean {
  return status === 'pending_approval' || status === 'approved';
}

export function canChoose({ session, handoff }: Subject): boolean {
  return !session.continued_in && (!handoff || isEditable(handoff) || !isUnderway(handoff.status));
}

/** The relay's advice, or else the last target. */
export function suggestedRoute({ routes, advice, handoff }: SessionDetail): Route | undefined {
  return routes.find(({ id }) => id === (advice?.target ?? handoff?.target));
}

/** Edits the open proposal, or makes one. Resolves to whether that worked. */
export async function choose({ session, handoff }: Subject, choice: Choice): Promise<boolean> {
  // A second edit would name a revision that the first is about to raise.
  if (isChoosing(session)) return false;
  const { rewrites: _, ...terms } = choice;
  unanswered.value = { ...unanswered.value, [session.key]: choice };
  const worked = await attempt(
    handoff && isEditable(handoff)
      ? relay.edit(handoff.id, handoff.revision, terms)
      : relay.propose(session.key, terms),
  );
  unanswered.value = { ...unanswered.value, [session.key]: undefined };
  return worked;
}
