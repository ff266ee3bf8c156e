import { Radar } from 'lucide-preact';
import type { Overview } from '../../shared/api.ts';
import { needsAttention } from '../../shared/sessions/attention.ts';
import type { SessionView } from '../../shared/sessions/view.ts';
import { visible } from '../../shared/text.ts';
import { SESSIONS_HREF, sessionHref } from '../../shared/ui/console-links.ts';
import { agentName, displayName, stopReason } from '../../shared/ui/format.ts';
import { metersByAccount, UsageMeter } from '../../shared/ui/meters.tsx';
import { RelativeTime } from '../../shared/ui/relative-time.tsx';
import { Empty } from '../../shared/ui/states.tsx';
import { StatusBadge } from '../../shared/ui/status-badge.tsx';
import { attempt } from '../../shared/ui/toast.tsx';
import type { Link } from '../extension/link.ts';
import { openConsole } from '../extension/tabs.ts';

const SESSIONS_SHOWN = 8;

function Summary({ session }: { session: SessionView }) {
  const words = needsAttention(session) ? stopReason(session) : (session.task ?? session.active_model ?? '');
  return (
    <>
      <strong class="truncate">{displayName(session)}</strong>
      <StatusBadge status={session.status} />
      <span class="truncate faint">
        {!session.verified && 'Unverified · '}
        {visible(words)}
        {session.resets_at && (
          <>
            , resets <RelativeTime at={session.resets_at} />
          </>
        )}
      </span>
    </>
  );
}

export function Sessions({ link, overview: { sessions } }: { link: Link; overview: Overview }) {
  if (!sessions.length) {
    return (
      <Empty icon={Radar} title="No sessions yet">
        <p>
          Start <code>claude</code> or <code>codex</code>, and it appears here.
        </p>
      </Empty>
    );
  }
  const show = (href: string) => attempt(openConsole(link, href));
  return (
    <section class="stack" aria-label="Sessions">
      <h2>Sessions</h2>
      <div class="card rows">
        {sessions.slice(0, SESSIONS_SHOWN).map((session) => (
          <button key={session.key} type="button" class="session" onClick={() => show(sessionHref(session.key))}>
            <Summary session={session} />
          </button>
        ))}
        {sessions.length > SESSIONS_SHOWN && (
          <button type="button" class="session muted" onClick={() => show(SESSIONS_HREF)}>
            {sessions.length - SESSIONS_SHOWN} more in the console
          </button>
        )}
      </div>
    </section>
  );
}

export function Headroom({ overview: { meters, sources } }: { overview: Overview }) {
  if (!meters.length) return null;
  return (
    <section class="stack" aria-label="Headroom">
      <h2>Headroom</h2>
      <div class="card card-body">
        {metersByAccount(meters)
          .flat()
          .map((meter) => (
            <UsageMeter
              key={`${meter.payer} ${meter.name}`}
              meter={meter}
              label={`${agentName(sources, meter.source)}, ${meter.name}`}
            />
          ))}
      </div>
    </section>
  );
}
