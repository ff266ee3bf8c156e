import { Keyboard, LogOut, Search, X } from 'lucide-preact';
import type { Overview } from '../../../shared/api.ts';
import type { SessionView } from '../../../shared/sessions/view.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { LIMITS_HREF, sessionHref } from '../../../shared/ui/console-links.ts';
import { agentName, displayName } from '../../../shared/ui/format.ts';
import { metersByAccount, UsageMeter } from '../../../shared/ui/meters.tsx';
import { STATUS_LOOK } from '../../../shared/ui/status-badge.tsx';
import { attempt } from '../../../shared/ui/toast.tsx';
import logo from '../logo.svg';
import { relay } from '../relay/client.ts';
import { route } from '../route.ts';
import { Appearance } from './appearance.tsx';
import { PALETTE_KEYS } from './keys.ts';
import { closeOverlay, openOverlay } from './overlay.ts';
import './rail.css';
import { VIEWS } from './views.ts';

const SESSIONS_SHOWN = 8;

function SessionLink({ session, isAmbiguous }: { session: SessionView; isAmbiguous: boolean }) {
  const { word, tone, icon: Icon } = STATUS_LOOK[session.status];
  const task = visible(session.task ?? '');
  const isOpen = route.value.view === 'session' && route.value.key === session.key;
  return (
    <a
      class="rail-item"
      href={sessionHref(session.key)}
      aria-current={isOpen && 'page'}
      data-tone={tone}
      onClick={closeOverlay}
    >
      <Icon />
      <span class="truncate" title={task}>
        {displayName(session)}
        {isAmbiguous && task && ` · ${task}`}
      </span>
      <small>{word}</small>
    </a>
  );
}

/** Each account's tightest limit. */
function RailMeters({ overview: { meters, sources } }: { overview: Overview }) {
  if (!meters.length) return null;
  const tightest = metersByAccount(meters).map((own) => own.reduce((a, b) => (b.used > a.used ? b : a)));
  return (
    <a class="rail-meters" href={LIMITS_HREF} onClick={closeOverlay}>
      {tightest.map((meter) => (
        <UsageMeter key={meter.payer} meter={meter} label={`${agentName(sources, meter.source)} · ${meter.name}`} />
      ))}
    </a>
  );
}

export interface RailProps {
  overview: Overview | undefined;
  /** How many things wait for the person, by view. */
  waiting: Record<string, number>;
}

export function Rail({ overview, waiting }: RailProps) {
  const sessions = overview?.sessions.slice(0, SESSIONS_SHOWN) ?? [];
  return (
    <nav class="rail" aria-label="Console">
      <div class="brand">
        <img src={logo} alt="" width={22} height={22} />
        Bridgedeck
        <small class="faint">{overview?.version}</small>
        <Button look="quiet" label="Close the menu" onPress={closeOverlay}>
          <X />
        </Button>
      </div>
      <button type="button" class="rail-item rail-search" onClick={() => openOverlay('palette')}>
        <Search />
        <span>Search</span>
        <kbd>{PALETTE_KEYS}</kbd>
      </button>
      {Object.entries(VIEWS).map(([view, { title, href, icon: Icon }]) => (
        <a
          key={view}
          class="rail-item"
          href={href}
          aria-current={route.value.view === view && 'page'}
          onClick={closeOverlay}
        >
          <Icon />
          <span>{title}</span>
          {Boolean(waiting[view]) && (
            <b class="count" title="Waiting for you">
              {waiting[view]}
            </b>
          )}
        </a>
      ))}
      <div class="rail-sessions">
        {sessions.length > 0 && <h2>Jump to</h2>}
        {sessions.map((session) => (
          <SessionLink
            key={session.key}
            session={session}
            isAmbiguous={sessions.some((other) => other !== session && displayName(other) === displayName(session))}
          />
        ))}
      </div>
      {overview && <RailMeters overview={overview} />}
      <Appearance />
      <button type="button" class="rail-item" onClick={() => openOverlay('shortcuts')}>
        <Keyboard />
        <span>Shortcuts</span>
        <kbd>?</kbd>
      </button>
      <button type="button" class="rail-item" onClick={() => attempt(relay.signOut())}>
        <LogOut />
        <span>Sign out</span>
      </button>
    </nav>
  );
}
