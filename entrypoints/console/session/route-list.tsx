import type { SessionDetail } from '../../../shared/api.ts';
import { isUnderway } from '../../../shared/handoffs/handoff.ts';
import { objection, type Route } from '../../../shared/handoffs/routes.ts';
import { FAILURE_WORDS } from '../../../shared/sessions/session.ts';
import { visible } from '../../../shared/text.ts';
import { Badge } from '../../../shared/ui/badge.tsx';
import { Button } from '../../../shared/ui/button.tsx';
import { sentenceCase, tokenCount } from '../../../shared/ui/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { canChooseTarget, chooseTarget } from '../handoff/target.ts';
import { BILLING_WORDS } from './session-facts.tsx';

function Obstacle({ route }: { route: Route }) {
  if (route.cooldown_reason && route.cooldown_until) {
    return (
      <p class="route-obstacle">
        {sentenceCase(FAILURE_WORDS[route.cooldown_reason])}.{' '}
        {route.cooldown_estimated ? 'Reset time unknown; as a guess, retry ' : 'Resets '}
        <RelativeTime at={route.cooldown_until} />.
      </p>
    );
  }
  if (route.fits_session_context === false) return <p class="route-obstacle">Too small for this conversation.</p>;
  return null;
}

function Standing({ route, detail }: { route: Route; detail: SessionDetail }) {
  const { handoff } = detail;
  if (route.is_active) return <Badge>Active</Badge>;
  if (handoff?.target === route.id && isUnderway(handoff.status)) return <Badge tone="info">Target</Badge>;
  if (objection(route, true) || !canChooseTarget(detail)) return null;
  return (
    <Button label={`Use ${route.id} as the target`} onPress={() => chooseTarget(detail, route)}>
      Use
    </Button>
  );
}

function traits({ context_window, billing, provider_headroom }: Route): string {
  const window = context_window && `${tokenCount(context_window)} window`;
  const headroom = provider_headroom && `${Math.round(provider_headroom * 100)}% of the limit left`;
  return [window, BILLING_WORDS[billing], headroom].filter(Boolean).join(' · ');
}

export function RouteList({ detail }: { detail: SessionDetail }) {
  return (
    <section class="card" aria-label="Routes">
      <header class="card-head">
        <h2>Routes</h2>
      </header>
      <ul class="rows">
        {detail.routes.map((route) => (
          <li key={route.id} class="route">
            <div>
              <code>{visible(route.id)}</code>
              <p class="faint">{traits(route)}</p>
            </div>
            <Standing route={route} detail={detail} />
            <Obstacle route={route} />
          </li>
        ))}
      </ul>
      {!detail.routes.length && <p class="card-body muted">This agent has named no model to continue on.</p>}
    </section>
  );
}
