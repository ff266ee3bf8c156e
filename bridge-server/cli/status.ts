import type { Overview } from '../../shared/api.ts';
import type { Meter } from '../../shared/sessions/headroom.ts';
import { FAILURE_WORDS, sessionName } from '../../shared/sessions/session.ts';
import type { SessionView } from '../../shared/sessions/view.ts';
import { label } from '../../shared/text.ts';
import { relative } from '../../shared/time.ts';
import { connectToRelay } from './client.ts';
import { answer, type Common, table } from './output.ts';

function why({ blocked_reason, resets_at, detail, task }: SessionView): string {
  if (!blocked_reason) return label(detail ?? task ?? '', 60);
  return FAILURE_WORDS[blocked_reason] + (resets_at ? `, reset ${relative(resets_at, Date.now())}` : '');
}

function sessionTable(sessions: SessionView[]): string {
  const rows = sessions.map((session) => [
    session.status.replace('_', ' '),
    label(session.id, 40) + (session.verified ? '' : ' (unverified)'),
    label(sessionName(session), 24),
    label(session.active_model ?? '', 30),
    why(session),
  ]);
  return table([['STATUS', 'SESSION', 'WHERE', 'MODEL', 'WHAT'], ...rows]);
}

function meterRow({ source, name, used, resets_at }: Meter): string[] {
  return ['', source, name, `${Math.floor(used * 100)}%`, resets_at ? `resets ${relative(resets_at, Date.now())}` : ''];
}

export async function status(common: Common): Promise<void> {
  const { sessions, actions, meters, sources, command } = await connectToRelay(common.paths).get<Overview>('overview');
  const places = sources.flatMap((source) => source.looked_in).join(', ');
  const parts = [sessions.length ? sessionTable(sessions) : `No sessions yet. Looking in: ${places}`];
  if (meters.length) parts.push(`Plan usage:\n${table(meters.map(meterRow))}`);
  if (actions.length) {
    parts.push(`Waiting for you:\n${table(actions.map(({ id, title }) => ['', title, `${command} approve ${id}`]))}`);
  }
  answer(common, { sessions, actions, meters }, parts.join('\n\n'));
}
