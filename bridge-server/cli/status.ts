import type { Overview } from '../../shared/api.ts';
import { coveredAmong } from '../../shared/approvals/action.ts';
import type { JobView } from '../../shared/jobs/api.ts';
import type { Meter } from '../../shared/sessions/headroom.ts';
import { FAILURE_WORDS, sessionName } from '../../shared/sessions/session.ts';
import type { SessionView } from '../../shared/sessions/view.ts';
import { label } from '../../shared/text.ts';
import { relative } from '../../shared/time.ts';
import { connectToRelay } from './client.ts';
import type { ListedProject } from './deck-client.ts';
import { answer, type Common, table } from './output.ts';
import { pauseNotice } from './pause-notice.ts';
import { isResumable } from './resumable.ts';

/** A day's ended sessions would scroll the others off the screen. */
const ENDED_SHOWN = 5;

function why({ blocked_reason, resets_at, detail }: SessionView): string {
  if (!blocked_reason) return label(detail ?? '', 40);
  return FAILURE_WORDS[blocked_reason] + (resets_at ? `, reset ${relative(resets_at, Date.now())}` : '');
}

function sessionRow(session: SessionView): string[] {
  return [
    session.status.replace('_', ' '),
    label(session.id, 40) + (session.verified ? '' : ' (unverified)'),
    label(sessionName(session), 24),
    label(session.active_model ?? '', 30),
    [why(session), label(session.task ?? '', 50)].filter(Boolean).join(' · '),
  ];
}

function describeSessions({ sessions, sources }: Overview): string {
  if (!sessions.length) {
    const places = sources.flatMap((source) => source.looked_in);
    return `No sessions yet. Looking in:\n${table(places.map((place) => ['', place]))}`;
  }
  const hidden = new Set(sessions.filter(({ status }) => status === 'ended').slice(ENDED_SHOWN));
  const rows = sessions.filter((session) => !hidden.has(session)).map(sessionRow);
  const more = hidden.size ? `\nAnd ${hidden.size} more that ended, which --json lists.` : '';
  return table([['STATUS', 'SESSION', 'WHERE', 'MODEL', 'WHAT'], ...rows]) + more;
}

function meterRow({ source, name, used, resets_at }: Meter): string[] {
  return [source, name, `${Math.floor(used * 100)}%`, resets_at ? `resets ${relative(resets_at, Date.now())}` : ''];
}

/** Each thing that only the person can move on, with the command that does it. */
function waitingRows(
  { actions, handoffs, sessions, command }: Overview,
  jobs: JobView[],
  projects: ListedProject[],
): string[][] {
  const covered = coveredAmong(actions);
  const taskOf = (session_key: string | null) => label(sessions.find(({ key }) => key === session_key)?.task ?? '', 40);
  return [
    ...actions
      .filter(({ id }) => !covered.has(id))
      .map(({ id, title, session_key }) => [title, taskOf(session_key), `${command} approve ${id}`]),
    ...handoffs
      .filter(isResumable)
      .map(({ id, target, session_key }) => [`Approved for ${target}`, taskOf(session_key), `${command} resume ${id}`]),
    ...jobs
      .filter(({ paused_for }) => paused_for === 'needs_you')
      .map(({ id, title }) => ['A job is parked', label(title, 40), `${command} job show ${id}`]),
    ...projects
      .filter(({ open_decisions }) => open_decisions)
      .map(({ id, name, open_decisions }) => [
        `Decisions in ${name}`,
        `${open_decisions} open`,
        `${command} brief decisions --project ${id}`,
      ]),
  ];
}

const section = (heading: string, rows: string[][]) =>
  rows.length ? `${heading}:\n${table(rows.map((row) => ['', ...row]))}` : null;

export async function status(common: Common): Promise<void> {
  const client = connectToRelay(common.paths);
  const [overview, { jobs }, { projects }] = await Promise.all([
    client.get<Overview>('overview'),
    client.get<{ jobs: JobView[] }>('/v1/bridge/jobs?limit=200'),
    client.get<{ projects: ListedProject[] }>('deck/projects'),
  ]);
  const { sessions, actions, meters, paused } = overview;
  const parts = [
    describeSessions(overview),
    section('Plan usage', meters.map(meterRow)),
    section('Waiting for you', waitingRows(overview, jobs, projects)),
    pauseNotice(overview),
  ];
  answer(common, { sessions, actions, meters, paused }, parts.filter(Boolean).join('\n\n'));
}
