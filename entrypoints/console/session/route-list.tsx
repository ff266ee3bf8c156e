import { useState } from 'preact/hooks';
import type { SessionDetail, SourceStatus } from '../../../shared/api.ts';
import { switchTo } from '../../../shared/handoffs/choice.ts';
import { isUnderway } from '../../../shared/handoffs/handoff.ts';
import { common, routesByAgent } from '../../../shared/handoffs/route-groups.ts';
import { objection, type Route } from '../../../shared/handoffs/routes.ts';
import { FAILURE_WORDS } from '../../../shared/sessions/session.ts';
import { visible } from '../../../shared/text.ts';
import { Badge } from '../../../shared/ui/badge.tsx';
import { Button } from '../../../shared/ui/button.tsx';
import { agentName, BILLING_WORDS, percent, sentenceCase, tokenCount } from '../../../shared/ui/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Reading } from '../handoff/choices.tsx';
import { canChoose, choiceInFlight, choose, isChoosing } from '../handoff/target.ts';

const SHOWN_AT_FIRST = 4;

interface RouteProps {
  route: Route;
  detail: SessionDetail;
}

function Cooldown({ route }: { route: Route }) {
  if (!route.cooldown_reason || !route.cooldown_until) return null;
  return (
    <p class="route-obstacle">
      {sentenceCase(FAILURE_WORDS[route.cooldown_reason])}.{' '}
      {route.cooldown_estimated ? 'Reset time unknown; as a guess, retry ' : 'Resets '}
      <RelativeTime at={route.cooldown_until} />.
    </p>
  );
}

function isTarget({ route, detail: { handoff } }: RouteProps): boolean {
  return handoff?.target === route.id && isUnderway(handoff.status);
}

function Standing({ route, detail }: RouteProps) {
  const chosen = isTarget({ route, detail });
  const choosable = !chosen && !objection(route, true) && canChoose(detail);
  return (
    <div class="row">
      {route.is_active && <Badge>Active</Badge>}
      {chosen && <Badge tone="info">Target</Badge>}
      {choosable && (
        <Button
          label={`Use ${route.id} as the target`}
          disabled={isChoosing(detail.session)}
          onPress={() => choose(detail, switchTo(route))}
        >
          Use
        </Button>
      )}
    </div>
  );
}

function headroomWords({ provider_headroom }: Route): string | undefined {
  return provider_headroom === null ? undefined : `${percent(provider_headroom)} of the limit left`;
}

function traits(route: Route, session: SessionDetail['session'], withHeadroom: boolean): string {
  const window = route.context_window && `${tokenCount(route.context_window)} window`;
  const cut =
    route.rewrites && route.source === session.source && (route.is_active ? 'cut down to fit' : 'rewritten to fit');
  return [window, BILLING_WORDS[route.billing], cut, withHeadroom && headroomWords(route)].filter(Boolean).join(' · ');
}

function AgentRoutes({ name, routes, detail }: { name: string; routes: Route[]; detail: SessionDetail }) {
  const [showAll, setShowAll] = useState(false);
  const { session } = detail;
  const [first] = routes;
  const headroom = common(routes, headroomWords);
  const allCool = common(routes, (route) => route.cooldown_until);
  const prominent = routes.filter(
    (route, place) => place < SHOWN_AT_FIRST || route.is_active || isTarget({ route, detail }),
  );
  // A button in place of a single row would save nothing.
  const folds = routes.length - prominent.length > 1;
  return (
    <section class="agent-routes" aria-label={name}>
      <header>
        <h3>{name}</h3>
        <span class="faint">{headroom}</span>
        {first?.source !== session.source && <p class="faint">The conversation is carried over.</p>}
        {allCool && first && <Cooldown route={first} />}
      </header>
      <ul class="rows">
        {(folds && !showAll ? prominent : routes).map((route) => (
          <li key={route.id} class="route">
            <div>
              <code>{visible(route.id)}</code>
              <p class="faint">{traits(route, session, !headroom)}</p>
            </div>
            <Standing route={route} detail={detail} />
            {!allCool && <Cooldown route={route} />}
            {route.fits_session_context === false && <p class="route-obstacle">Too small for this conversation.</p>}
            {choiceInFlight(session)?.target === route.id && <Reading session={session} />}
          </li>
        ))}
        {folds && (
          <li class="more-routes">
            <Button look="quiet" onPress={() => setShowAll(!showAll)}>
              {showAll ? 'Show fewer' : `Show ${routes.length - prominent.length} more`}
            </Button>
          </li>
        )}
      </ul>
    </section>
  );
}

export function RouteList({ detail, sources }: { detail: SessionDetail; sources: SourceStatus[] }) {
  return (
    <section class="card" aria-label="Routes">
      <header class="card-head">
        <h2>Routes</h2>
      </header>
      <div class="rows">
        {routesByAgent(detail.session, detail.routes).map(([source, routes]) => (
          <AgentRoutes key={source} name={agentName(sources, source)} routes={routes} detail={detail} />
        ))}
      </div>
      {!detail.routes.length && <p class="card-body muted">This agent has named no model to continue on.</p>}
    </section>
  );
}
