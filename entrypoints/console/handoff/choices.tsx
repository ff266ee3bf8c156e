import { Clock, LoaderCircle } from 'lucide-preact';
import type { SessionDetail, SourceStatus } from '../../../shared/api.ts';
import type { HandoffView } from '../../../shared/handoffs/handoff.ts';
import { objection, type Route } from '../../../shared/handoffs/routes.ts';
import type { SessionView } from '../../../shared/sessions/view.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { agentName, BILLING_WORDS } from '../../../shared/ui/format.ts';
import { Select } from '../../../shared/ui/select.tsx';
import { routesByAgent } from '../session/route-groups.ts';
import {
  type Choice,
  canChoose,
  choiceInFlight,
  choose,
  isChoosing,
  isWaiting,
  type Subject,
  suggestedRoute,
  switchTo,
  waitFor,
} from './target.ts';

/** No route has an empty id. */
const WAIT = '';

const optionOf = ({ when, target }: Pick<Choice, 'when' | 'target'>) => (when === 'at_reset' ? WAIT : target);

function RouteOption({ route }: { route: Route }) {
  return (
    <option value={route.id} disabled={Boolean(objection(route, true))}>
      {visible(route.id)}
      {route.is_active && route.rewrites && ' (cut down)'}
      {route.needs_opt_in && ` (${BILLING_WORDS[route.billing]})`}
    </option>
  );
}

interface TargetProps {
  label: string;
  session: SessionView;
  handoff: HandoffView;
  routes: Route[];
  sources: SourceStatus[];
}

/** Switch to a route now, or wait for the reset. */
export function TargetSelect({ label, session, handoff, routes, sources }: TargetProps) {
  const wait = waitFor(session);
  const shown = optionOf(choiceInFlight(session) ?? handoff);

  async function pick(select: HTMLSelectElement) {
    const route = routes.find(({ id }) => id === select.value);
    const choice = route ? switchTo(route) : wait;
    if (!choice || !(await choose({ session, handoff }, choice))) select.value = shown;
  }
  return (
    <Select label={label} value={shown} busy={isChoosing(session)} onPick={pick}>
      {(wait || isWaiting(handoff)) && <option value={WAIT}>Wait for the reset</option>}
      {routesByAgent(session, routes).map(([source, own]) => (
        <optgroup key={source} label={agentName(sources, source)}>
          {own.map((route) => (
            <RouteOption key={route.id} route={route} />
          ))}
        </optgroup>
      ))}
    </Select>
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
