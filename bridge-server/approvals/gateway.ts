import { hash } from 'node:crypto';
import type { ActionView } from '../../shared/api.ts';
import * as rules from '../../shared/approvals/action.ts';
import { Refusal } from '../../shared/refusal.ts';
import { type Call, type Changes, merge } from '../../shared/state.ts';
import { iso } from '../../shared/time.ts';
import type { Core } from '../store/core.ts';
import type { ActionTable } from './action-table.ts';

/** What a feature adds for its kind of action. */
export interface Executor {
  /** Carries an approved action through, and says what happened. */
  run?(action: rules.Action, actor: string): Promise<string>;
  /** Where saying no means more than rejecting the action. */
  reject?(id: string, call: Call, byOwner: boolean): Changes;
}

/** An approver's yes to exactly what it showed. */
export interface Proof {
  revision: number;
  digest: string;
}

function digestOf({ id, kind, revision, tier, title, fields, payload }: rules.Action): string {
  return hash('sha256', JSON.stringify([id, kind, revision, tier, title, fields, payload]));
}

/** An action that another one covers is not asked about by itself. */
function view(action: rules.Action, covered: Set<string>): ActionView {
  const { id, kind, session_key, revision, tier, title, fields, proposer, created_at, requested, covers = [] } = action;
  const announce = action.announce && !covered.has(id);
  const digest = digestOf(action);
  return {
    id,
    kind,
    session_key,
    revision,
    tier,
    title,
    fields,
    proposer,
    created_at,
    announce,
    requested,
    covers,
    digest,
  };
}

export type Gateway = ReturnType<typeof createGateway>;

/** The one path by which anything gets a person's consent. */
export function createGateway(core: Core, actions: ActionTable, executors: Record<string, Executor>) {
  let terminals = 0;

  function find(id: string): rules.Action {
    const action = actions.get(id);
    if (action) return action;
    throw new Refusal('NOT_FOUND', `No action has the id ${JSON.stringify(id)}.`, '"bridgedeck status" lists them.');
  }

  const withCovered = (action: rules.Action) => [action, ...(action.covers ?? []).map(find)];

  function checkProof(action: rules.Action, proof: Proof, call: Call): void {
    const refusal = (code: string, message: string, hint: string) =>
      new Refusal(code, message, hint, rules.decision(action, call, 'approval_refused', message));
    if (proof.revision !== action.revision || proof.digest !== digestOf(action)) {
      throw refusal('STALE_APPROVAL', `${action.id} changed after it was shown.`, 'Read it again, then decide.');
    }
    if (action.tier === 2) {
      const message = `${action.id} could spend money, which a terminal cannot approve.`;
      throw refusal(
        'PASSKEY_REQUIRED',
        message,
        'Choose a flat-rate route, or switch the model in the agent yourself.',
      );
    }
  }

  function countTerminal(change: number): Promise<void> {
    terminals += change;
    const summary = change > 0 ? 'A terminal is taking approvals' : 'A terminal left';
    return core.change('relay', ({ now, actor }) => ({
      events: [{ at: now, category: 'relay', kind: 'approvers_changed', actor, session_key: null, summary }],
    }));
  }

  return {
    pending(): ActionView[] {
      const now = iso(Date.now());
      const pending = actions.open().filter((action) => rules.statusAt(action, now) === 'pending');
      const covered = new Set(pending.flatMap(({ covers = [] }) => covers));
      // "The newest" is what a command without an id means, and that should be the whole group.
      return pending
        .map((action) => view(action, covered))
        .sort((a, b) => Math.sign(a.covers.length) - Math.sign(b.covers.length));
    },

    terminalAttached: () => terminals > 0,
    attachTerminal(until: AbortSignal): Promise<void> {
      until.addEventListener('abort', () => countTerminal(-1).catch(() => {}));
      return countTerminal(1);
    },

    request: (actor: string, id: string, revision: number, intent: rules.Intent) =>
      core.change(actor, (call) => rules.requestApproval(find(id), revision, intent, call)),

    async approveInTerminal(id: string, proof: Proof, intent: rules.Intent): Promise<string> {
      await core.change('terminal', (call) => {
        const action = find(id);
        checkProof(action, proof, call);
        return merge(...withCovered(action).map((each) => rules.approve(each, proof.digest, call)));
      });
      const action = find(id);
      const run = intent === 'approve_and_run' ? executors[action.kind]?.run : undefined;
      return run ? `Approved. ${await run(action, 'terminal')}` : `Approved ${id}.`;
    },

    reject: (actor: string, id: string, byOwner: boolean) =>
      core.change(actor, (call) => {
        const action = find(id);
        const stillOpen = withCovered(action).filter((each) => each === action || rules.isOpen(each, call.now));
        return (
          executors[action.kind]?.reject?.(id, call, byOwner) ??
          merge(...stillOpen.map((each) => rules.reject(each, call)))
        );
      }),

    /** Records the approvals that have run out. They were void from that moment either way. */
    async expire(): Promise<void> {
      const due = (now: string) => actions.open().filter((action) => !rules.isOpen(action, now));
      if (!due(iso(Date.now())).length) return;
      await core.change('relay', (call) => merge(...due(call.now).map((action) => rules.expire(action, call))));
    },
  };
}
