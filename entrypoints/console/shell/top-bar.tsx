import { ChevronRight, Menu, Plug, Radio, Unplug, WifiOff } from 'lucide-preact';
import type { Overview } from '../../../shared/api.ts';
import { Badge } from '../../../shared/ui/badge.tsx';
import { Button } from '../../../shared/ui/button.tsx';
import { displayName } from '../../../shared/ui/format.ts';
import { connection } from '../relay/live.ts';
import { route } from '../route.ts';
import { webMcp } from '../webmcp.ts';
import { ActionsJump } from './actions-jump.tsx';
import { openOverlay } from './overlay.ts';
import { VIEWS } from './views.ts';

const CONNECTION_LOOK = {
  connecting: { children: 'Connecting', tone: 'neutral', icon: Radio },
  live: { children: 'Live', tone: 'good', icon: Radio, title: 'Changes appear as they happen' },
  lost: {
    children: 'Reconnecting',
    tone: 'danger',
    icon: WifiOff,
    title: 'The relay does not answer, so this page may be out of date',
  },
} as const;

function Breadcrumb({ overview }: { overview: Overview | undefined }) {
  const current = route.value;
  if (current.view !== 'session') return <div class="breadcrumb truncate">{VIEWS[current.view].title}</div>;
  const session = overview?.sessions.find(({ key }) => key === current.key);
  return (
    <div class="breadcrumb row">
      <a class="muted" href={VIEWS.sessions.href}>
        {VIEWS.sessions.title}
      </a>
      <ChevronRight />
      <span class="truncate">{session ? displayName(session) : 'Session'}</span>
    </div>
  );
}

function WebMcpButton() {
  const state = webMcp.value;
  return (
    <button type="button" aria-haspopup="dialog" onClick={() => openOverlay('webmcp')}>
      {state.is === 'on' ? (
        <Badge icon={Plug}>WebMCP · {state.tools.length} tools</Badge>
      ) : (
        <Badge icon={Unplug}>WebMCP · {state.is}</Badge>
      )}
    </button>
  );
}

export function TopBar({ overview }: { overview: Overview | undefined }) {
  return (
    <header class="top-bar">
      <Button look="quiet" label="Menu" onPress={() => openOverlay('menu')}>
        <Menu />
      </Button>
      <Breadcrumb overview={overview} />
      <ActionsJump />
      <span role="status">
        <Badge {...CONNECTION_LOOK[connection.value]} />
      </span>
      <WebMcpButton />
    </header>
  );
}
