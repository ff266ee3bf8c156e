import type { ActionView, Overview } from '../../shared/api.ts';
import { needsPasskey } from '../../shared/approvals/approvers.ts';
import { Refusal } from '../../shared/refusal.ts';
import { type Client, connectToRelay } from './client.ts';
import { answer, type Common } from './output.ts';
import { isYes, openPrompt, passkeyOnly, requireTerminal, sendApproval, showAction } from './prompt.ts';
import { withTasks } from './session-names.ts';

async function pendingActions(client: Client): Promise<ActionView[]> {
  const overview = await client.get<Overview>('overview');
  return overview.actions.map((action) => withTasks(action, overview));
}

/** Without an id: the one that the console asked about, else the newest. It is shown before anything is decided. */
function choose(actions: ActionView[], id: string | undefined): ActionView {
  const action = id
    ? actions.find((action) => action.id === id)
    : (actions.findLast(({ requested }) => requested) ?? actions.at(-1));
  if (action) return action;
  const hint = actions.length
    ? `These are: ${actions.map(({ id }) => id).join(', ')}.`
    : '"bridgedeck status" shows the sessions.';
  throw new Refusal(
    'NOT_FOUND',
    id ? `${id} is not waiting for a decision.` : 'Nothing is waiting for a decision.',
    hint,
  );
}

async function confirm(question: string): Promise<void> {
  const prompt = openPrompt();
  const reply = await prompt.ask(`${question} [y/N] `);
  prompt.close();
  if (!isYes(reply)) throw new Refusal('DECLINED', 'Nothing was changed.', 'Answer y to go ahead.');
}

export async function approve(common: Common, id: string | undefined): Promise<void> {
  requireTerminal();
  const client = connectToRelay(common.paths);
  const action = choose(await pendingActions(client), id);
  showAction(action);
  if (needsPasskey(action)) throw passkeyOnly(client, action);
  await confirm('Approve?');
  const { message } = await sendApproval(client, action, 'approve');
  answer(common, { ok: true, id: action.id, status: 'approved' }, message);
}

/** Saying no needs no proof, so with an id it also works without a terminal. */
export async function reject(common: Common, id: string | undefined): Promise<void> {
  const client = connectToRelay(common.paths);
  const actions = await pendingActions(client);
  if (!id && !process.stdin.isTTY && actions.length > 1) {
    throw new Refusal(
      'INVALID_INPUT',
      'Several actions are waiting.',
      `Name one: ${actions.map(({ id }) => id).join(', ')}.`,
    );
  }
  const chosen = id ?? choose(actions, id).id;
  if (process.stdin.isTTY) {
    const shown = actions.find((action) => action.id === chosen);
    if (shown) showAction(shown);
    await confirm(shown ? 'Reject?' : `Cancel ${chosen}, and let its old session work again?`);
  }
  await client.post(`actions/${encodeURIComponent(chosen)}/reject`);
  answer(common, { ok: true, id: chosen, status: 'rejected' }, `Rejected ${chosen}.`);
}
