import type { SourceStatus } from '../api.ts';
import { type Choice, isWaiting, optionOf, switchTo, WAIT, waitFor } from '../handoffs/choice.ts';
import type { HandoffView } from '../handoffs/handoff.ts';
import { routesByAgent } from '../handoffs/route-groups.ts';
import { objection, type Route } from '../handoffs/routes.ts';
import type { SessionView } from '../sessions/view.ts';
import { visible } from '../text.ts';
import { agentName, BILLING_WORDS } from './format.ts';
import { Select } from './select.tsx';

function RouteOption({ route }: { route: Route }) {
  return (
    <option value={route.id} disabled={Boolean(objection(route, true))}>
      {visible(route.id)}
      {route.is_active && route.rewrites && ' (cut down)'}
      {route.needs_opt_in && ` (${BILLING_WORDS[route.billing]})`}
    </option>
  );
}

export interface RouteSelectProps {
  label: string;
  session: SessionView;
  handoff: HandoffView;
  routes: Route[];
  sources: SourceStatus[];
  /** A choice that the relay has not answered yet. */
  inFlight: Choice | undefined;
  /** Resolves to whether the relay took it. */
  onChoose(choice: Choice): Promise<boolean>;
}

/** Switch to a route now, or wait for the reset. */
export function RouteSelect({ label, session, handoff, routes, sources, inFlight, onChoose }: RouteSelectProps) {
  const wait = waitFor(session);
  const shown = optionOf(inFlight ?? handoff);

  async function pick(select: HTMLSelectElement) {
    const route = routes.find(({ id }) => id === select.value);
    const choice = route ? switchTo(route) : wait;
    if (!choice || !(await onChoose(choice))) select.value = shown;
  }
  return (
    <Select label={label} value={shown} busy={inFlight !== undefined} onPick={pick}>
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
