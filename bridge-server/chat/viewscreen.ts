import { coveredAmong, pendingActions } from '../../shared/approvals/action.ts';
import type { Facts } from '../../shared/chat/panel.ts';
import { PANELS } from '../../shared/chat/panels.ts';
import { todayIn } from '../../shared/chat/period.ts';
import { filtersOf, type Query, readQuery } from '../../shared/chat/query.ts';
import type { Entries } from '../../shared/deck/model.ts';
import type { View } from '../../shared/deck/view.ts';
import { actionsFor, isVisible, stateFor } from '../../shared/jobs/privacy.ts';
import { Refusal } from '../../shared/refusal.ts';
import { byAttention, needsAttention } from '../../shared/sessions/attention.ts';
import { viewSession } from '../../shared/sessions/view.ts';
import { label } from '../../shared/text.ts';
import { iso } from '../../shared/time.ts';
import type { Caller } from '../http/route.ts';
import type { ChatParts, Place } from './parts.ts';

const LATEST_OUTCOMES = 20;

/** Draws lines of the filter language for one caller. */
export function viewscreen({ core, deck, costs, actions }: ChatParts, caller: Caller | null, place: Place) {
  const { time_zone } = place;
  const projects = deck.projects(caller);
  const picked = place.project ? deck.projectFor(caller, place.project).id : null;
  const today = todayIn(time_zone);
  const days = new Intl.DateTimeFormat('sv', { timeZone: time_zone });
  const read = (line: string) => readQuery(line, projects, today);

  /** A label or a comparison reaches past the picked project, as bills often belong to none. */
  function projectOf({ project, subject, labels, by }: Query): string | null {
    const isWide =
      subject === 'projects' || subject === 'actions' || by === 'project' || (subject === 'costs' && labels.length > 0);
    return caller?.project ?? (project !== undefined ? project : isWide ? null : picked);
  }

  function factsOf(project: string | null): Facts {
    const shown = projects.filter(({ id }) => project === null || id === project);
    return {
      projects: shown,
      approvals() {
        const pending = pendingActions(core.state, iso(Date.now()));
        const covered = coveredAmong(pending);
        return actionsFor(core.state, caller, pending).filter(({ id }) => !covered.has(id));
      },
      stoppedSessions: () =>
        byAttention(stateFor(core.state, caller).sessions().filter(needsAttention)).map((one) => viewSession(one, [])),
      all: <Kind extends keyof Entries>(kind: Kind) =>
        shown.flatMap(({ id }) => deck.entries(kind, id)).sort((a, b) => b.updated_at.localeCompare(a.updated_at)),
      costs: (query) => costs.report({ ...query, project: project ?? undefined, time_zone }, caller?.project),
      actions: () => actions.openTo(caller),
      finishedActions: () =>
        actions.log.newest(LATEST_OUTCOMES).filter((event) => isVisible(core.state, caller, event)),
      dayOf: (time) => days.format(Date.parse(time)),
    };
  }

  async function panelOf(line: string) {
    const query = read(line);
    if (!query) throw new Refusal('INVALID_INPUT', `"${label(line, 80)}" is no filter.`, 'docs/chat.md lists them.');
    const project = projectOf(query);
    return { ...(await PANELS[query.subject](query, factsOf(project))), filters: filtersOf({ ...query, project }) };
  }

  async function draw(lines: string[]): Promise<{ messages: string[]; view: View }> {
    const panels = await Promise.all(lines.map(panelOf));
    const [first] = panels;
    const messages = panels.map(({ message }) => message);
    if (first && panels.length === 1) {
      return { messages, view: { title: first.title, filters: first.filters, widgets: first.widgets, plan: lines } };
    }
    // With several on the screen, each widget must say which filters are its own.
    const widgets = panels.flatMap(({ widgets, filters }) =>
      widgets.map((widget) => ({ ...widget, title: [widget.title, ...filters].join(' · ') })),
    );
    const title = [...new Set(panels.map((panel) => panel.title))].join('; ');
    return { messages, view: { title, filters: [], widgets, plan: lines } };
  }

  return { today, picked, read, draw, facts: factsOf(caller?.project ?? null) };
}
