import { type Edit, readEdit, type Steering } from '../../shared/chat/command.ts';
import { someIds } from '../../shared/deck/holdings.ts';
import type { Kind } from '../../shared/deck/model.ts';
import type { Reply } from '../../shared/deck/view.ts';
import { Refusal } from '../../shared/refusal.ts';
import { requireAccess } from '../http/guard.ts';
import type { Incoming } from '../http/route.ts';
import { routeCaller } from '../http/route-calls.ts';
import { needsApproval } from '../jobs/admissions.ts';
import type { ChatParts } from './parts.ts';

/** It stays true once the card below it shows the outcome. */
export const ASKED = 'I asked for your approval.';

/** Gives the function that carries out a line, if it is a change. `picked` is the person's project. */
export function createEdits({ deck, jobs, workflows }: ChatParts) {
  const callRoute = routeCaller([...jobs.routes, ...workflows.routes]);

  const holders = ({ caller }: Incoming, kind: Kind, id: string) =>
    deck.projects(caller).filter((project) => deck.entries(kind, project.id).some((entry) => entry.id === id));

  /** A view can list entries from outside the picked project, and an import can put one id into several. */
  function projectOf(request: Incoming, kind: Kind, id: string, picked: string | undefined): string | undefined {
    const found = holders(request, kind, id);
    if (found.some((project) => project.id === picked)) return picked;
    if (found.length < 2) return found[0]?.id ?? picked;
    throw new Refusal('INVALID_INPUT', `Several projects have ${id}.`, `Pick one first: ${someIds(found)}.`);
  }

  async function steer(request: Incoming, { verb, id }: Steering): Promise<Reply> {
    const answer = await callRoute(request, 'POST', `${id.startsWith('job-') ? 'jobs' : 'workflow-runs'}/:id/${verb}`, {
      id,
    });
    if (needsApproval(answer)) return { messages: [ASKED], approval: { action_id: answer.action_id } };
    return { messages: [`${id}: ${String(answer.status).replace('_', ' ')}.`] };
  }

  async function carryOut(request: Incoming, edit: Edit, picked: string | undefined): Promise<Reply> {
    if (edit.is === 'steer') return steer(request, edit);
    requireAccess(request.caller, 'control', false);
    if (edit.is === 'task') {
      const project = edit.task.id ? projectOf(request, 'task', edit.task.id, picked) : picked;
      const { id, title, status, priority, labels } = await deck.saveTask(request, { ...edit.task, project });
      return { messages: [`${id} (${[status, priority, ...labels].join(', ')}): ${title}`] };
    }
    const answered = await deck.answer(
      request,
      edit.decision,
      edit.answer,
      projectOf(request, 'decision', edit.decision, picked),
    );
    if (!needsApproval(answered)) return { messages: ['Answered.'] };
    return {
      messages: [`Agents will take this as your word, so ${ASKED}`],
      approval: { action_id: answered.action_id },
    };
  }

  return (request: Incoming, line: string, picked: string | undefined): Promise<Reply> | null => {
    const edit = readEdit(line, (kind, id) => holders(request, kind, id).length > 0);
    return edit && carryOut(request, edit, picked);
  };
}
