import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Overview } from '../../../shared/api.ts';
import { inboxOf } from '../../../shared/sessions/inbox.ts';
import { Pending } from '../../../shared/ui/states.tsx';
import { Toast } from '../../../shared/ui/toast.tsx';
import { lazy } from '../parts/lazy.tsx';
import { openDecisions, useProjects } from '../relay/deck.ts';
import { useOverview } from '../relay/live.ts';
import { route } from '../route.ts';
import { SessionPage } from '../session/session-page.tsx';
import { SessionsPage } from '../sessions/sessions-page.tsx';
import { AgentBanner } from './agent-banner.tsx';
import { focusHeading } from './focus-heading.ts';
import { onShortcut } from './keys.ts';
import { MenuDialog } from './menu-dialog.tsx';
import { closeOverlay, overlay } from './overlay.ts';
import { PausedBanner } from './paused-banner.tsx';
import { Rail, type RailProps } from './rail.tsx';
import './shell.css';
import { TopBar } from './top-bar.tsx';

const AccessPage = lazy(async () => (await import('../access/access-page.tsx')).AccessPage);
const ActivityPage = lazy(async () => (await import('../activity/activity-page.tsx')).ActivityPage);
const CostsPage = lazy(async () => (await import('../costs/costs-page.tsx')).CostsPage);
const DeckPage = lazy(async () => (await import('../deck/deck-page.tsx')).DeckPage);
const DiagnosticsPage = lazy(async () => (await import('../diagnostics/diagnostics-page.tsx')).DiagnosticsPage);
const JobsPage = lazy(async () => (await import('../jobs/jobs-page.tsx')).JobsPage);
const SetupPage = lazy(async () => (await import('../setup/setup-page.tsx')).SetupPage);
const LimitsPage = lazy(async () => (await import('../limits/limits-page.tsx')).LimitsPage);
const ReplayPage = lazy(async () => (await import('../replay/replay-page.tsx')).ReplayPage);
const WorkflowsPage = lazy(async () => (await import('../workflows/workflows-page.tsx')).WorkflowsPage);
const CommandPalette = lazy(async () => (await import('./command-palette.tsx')).CommandPalette);
const ReportDialog = lazy(async () => (await import('../report/report-dialog.tsx')).ReportDialog);
const ShortcutsDialog = lazy(async () => (await import('./shortcuts-dialog.tsx')).ShortcutsDialog);
const WebMcpDialog = lazy(async () => (await import('./webmcp-dialog.tsx')).WebMcpDialog);

function CurrentView({ overview, projects }: { overview: Overview; projects: ReturnType<typeof useProjects> }) {
  const current = route.value;
  switch (current.view) {
    case 'sessions':
      return <SessionsPage overview={overview} decisions={openDecisions(projects.data.value)} />;
    case 'session':
      return <SessionPage key={current.key} sessionKey={current.key} overview={overview} />;
    case 'deck':
      return <DeckPage overview={overview} listed={projects} linked={current.id} />;
    case 'costs':
      return <CostsPage overview={overview} />;
    case 'jobs':
      return <JobsPage overview={overview} selected={current.id} />;
    case 'setup':
      return <SetupPage overview={overview} />;
    case 'limits':
      return <LimitsPage overview={overview} />;
    case 'access':
      return <AccessPage overview={overview} />;
    case 'activity':
      return <ActivityPage overview={overview} />;
    case 'diagnostics':
      return <DiagnosticsPage overview={overview} />;
    case 'workflows':
      return <WorkflowsPage overview={overview} />;
    case 'replay':
      return <ReplayPage overview={overview} />;
  }
}

function CurrentOverlay({ overview, waiting }: RailProps) {
  const current = route.value;
  switch (overlay.value) {
    case 'palette':
      return overview && <CommandPalette overview={overview} />;
    case 'report':
      return current.view === 'session' && <ReportDialog sessionKey={current.key} />;
    case 'shortcuts':
      return <ShortcutsDialog />;
    case 'webmcp':
      return <WebMcpDialog />;
    case 'menu':
      return <MenuDialog overview={overview} waiting={waiting} />;
    default:
      return null;
  }
}

export function Shell() {
  const { data, problem, reload } = useOverview();
  const overview = data.value;
  const projects = useProjects();
  const waiting = { sessions: overview ? inboxOf(overview).count : 0, deck: openDecisions(projects.data.value) };
  const total = waiting.sessions + waiting.deck;

  useLayoutEffect(() => {
    document.title = total ? `(${total}) Bridgedeck` : 'Bridgedeck';
    return () => {
      document.title = 'Bridgedeck';
    };
  }, [total]);

  useLayoutEffect(() => {
    const unmounted = new AbortController();
    addEventListener('keydown', onShortcut, { signal: unmounted.signal });
    addEventListener('hashchange', closeOverlay, { signal: unmounted.signal });
    return () => {
      unmounted.abort();
      closeOverlay();
    };
  }, []);

  const place = route.value.view === 'session' ? route.value.key : route.value.view;
  const lastPlace = useRef(place);
  useLayoutEffect(() => {
    // The demo's walkthrough changes views too, and keeps its own focus.
    if (lastPlace.current !== place && document.activeElement?.matches('body, .shell *')) focusHeading();
    lastPlace.current = place;
  }, [place]);

  return (
    <div class="shell">
      <button type="button" class="button skip" onClick={focusHeading}>
        Skip to the view
      </button>
      <Rail overview={overview} waiting={waiting} />
      <div>
        <TopBar overview={overview} />
        {overview?.paused && <PausedBanner />}
        <AgentBanner />
        <main>
          {overview ? (
            <CurrentView overview={overview} projects={projects} />
          ) : (
            <Pending problem={problem.value} onRetry={reload} />
          )}
        </main>
      </div>
      <div class="overlay">
        <CurrentOverlay overview={overview} waiting={waiting} />
      </div>
      <Toast />
    </div>
  );
}
