import { hash } from 'node:crypto';
import { withdraw } from '../../shared/approvals/action.ts';
import { termsText } from '../../shared/approvals/proof.ts';
import { canBeShownWhole, PERMISSION } from '../../shared/permissions/prompt.ts';
import { offer, permissionAction, settle } from '../../shared/permissions/rules.ts';
import type { Session } from '../../shared/sessions/session.ts';
import { merge } from '../../shared/state.ts';
import type { AskPermission } from '../agents/adapter.ts';
import type { Core } from '../store/core.ts';

interface Options {
  core: Core;
  fence(session: Session): string | null;
  timeoutSeconds: number;
  signal: AbortSignal;
}

/** Puts agents' permission prompts to the person as actions. Each action belongs to one waiting call. */
export async function startPermissions({ core, fence, timeoutSeconds, signal }: Options): Promise<AskPermission> {
  const { state, journal } = core;

  // The calls that these belonged to were waiting on an earlier process.
  const orphans = state.openActions().filter(({ kind }) => kind === PERMISSION);
  if (orphans.length) {
    await core.change('relay', (call) =>
      merge(...orphans.map((action) => withdraw(action, 'The relay restarted', call))),
    );
  }

  return async (session, prompt, over) => {
    if (over.aborted || !canBeShownWhole(prompt)) return null;
    const fenceNow = () => fence(state.session(session.key) ?? session);
    const offered = await core.decide(session.source, (call) => {
      const action = permissionAction(session, prompt, call);
      return { value: action, changes: offer(action, hash('sha256', termsText(action)), call) };
    });
    const current = () => state.action(offered.id) ?? offered;
    const isUndecided = () => current().status === 'pending' && !fenceNow();
    await journal.waitWhile(isUndecided, timeoutSeconds, AbortSignal.any([over, signal]));
    if (signal.aborted) return null;
    return core.decide('relay', (call) => settle(current(), { isAwaited: !over.aborted, fence: fenceNow() }, call));
  };
}
