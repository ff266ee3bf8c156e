import type { ActionView, Overview } from '../../shared/api.ts';
import type { JournalEvent } from '../../shared/events.ts';
import { sessionName } from '../../shared/sessions/session.ts';
import { label, visibleLine } from '../../shared/text.ts';
import { dim } from './output.ts';

/** Adds what its sessions work on. Their ids and folders alone do not tell a person which is which. */
export function withTasks(action: ActionView, { actions, sessions }: Overview): ActionView {
  const keys = [action, ...actions.filter(({ id }) => action.covers.includes(id))].map((one) => one.session_key);
  const tasks = keys.flatMap((key) => {
    const session = sessions.find((session) => session.key === key);
    if (!session?.task) return [];
    // Codex's ids begin with the time, so only their ends differ.
    return `${keys.length > 1 ? `…${label(session.id).slice(-6)}: ` : ''}${label(session.task, 100)}`;
  });
  if (!tasks.length) return action;
  return { ...action, fields: [{ label: 'Working on', value: tasks.join('\n') }, ...action.fields] };
}

export function newsLine({ at, session_key, summary }: JournalEvent, { sessions }: Overview): string {
  const session = sessions.find(({ key }) => key === session_key);
  const time = new Date(at).toTimeString().slice(0, 5);
  const name = session ? `${label(sessionName(session), 24)}: ` : '';
  return `${dim(time)} ${visibleLine(name + summary)}`;
}
