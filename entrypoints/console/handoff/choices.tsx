import { Clock, LoaderCircle } from 'lucide-preact';
import type { SessionDetail } from '../../../shared/api.ts';
import { isWaiting, switchTo, waitFor } from '../../../shared/handoffs/choice.ts';
import { objection } from '../../../shared/handoffs/routes.ts';
import type { SessionView } from '../../../shared/sessions/view.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { RouteSelect, type RouteSelectProps } from '../../../shared/ui/route-select.tsx';
import { canChoose, choiceInFlight, choose, isChoosing, type Subject, suggestedRoute } from './target.ts';

export function TargetSelect(props: Omit<RouteSelectProps, 'inFlight' | 'onChoose'>) {
  return (
    <RouteSelect {...props} inFlight={choiceInFlight(props.session)} onChoose={(choice) => choose(props, choice)} />
  );
}

/** Shown from the choice of a route that rewrites the conversation until its preview is ready. */
export function Reading({ session }: { session: SessionView }) {
  const choice = choiceInFlight(session);
  if (!choice?.rewrites) return null;
  return (
    <p class="reading row muted" role="status">
      <LoaderCircle />
      Reading the conversation for {visible(choice.target)}…
    </p>
  );
}

export function WaitButton(subject: Subject) {
  const wait = waitFor(subject.session);
  if (!wait || !canChoose(subject) || isWaiting(subject.handoff)) return null;
  return (
    <Button disabled={isChoosing(subject.session)} onPress={() => choose(subject, wait)}>
      <Clock />
      Wait for the reset
    </Button>
  );
}

export function ProposeButton({ detail, label }: { detail: SessionDetail; label: string }) {
  const route = suggestedRoute(detail);
  if (!route || objection(route, false) || !canChoose(detail)) return null;
  return (
    <div class="row wrap">
      <Button disabled={isChoosing(detail.session)} onPress={() => choose(detail, switchTo(route))}>
        {label}
      </Button>
      <Reading session={detail.session} />
    </div>
  );
}
