import type { ActionView } from '../api.ts';
import * as rules from '../approvals/action.ts';
import { needsPasskey } from '../approvals/approvers.ts';
import { type Consent, termsText } from '../approvals/proof.ts';
import { Refusal } from '../refusal.ts';
import { type Call, type Changes, merge } from '../state.ts';
import { iso } from '../time.ts';
import type { Core } from './core.ts';

/** What a feature adds for its kind of action. */
export interface Executor {
  terminalOnly?: boolean;
  /** For a kind that needs no nonce: does it, in the transaction that approves it. */
  onApproval?(action: rules.Action, call: Call): Changes;
  /** Carries an approved action through, and says what happened. */
  run?(action: rules.Action, actor: string): Promise<string>;
  /** Where saying no means more than rejecting the action. */
  reject?(id: string, call: Call, byOwner: boolean): Changes;
}

/** Who gave a proof that has been checked. */
export interface Approver {
  kind: 'terminal' | 'extension' | 'passkey';
  name?: string;
}

export const noSuchAction = (id: string) =>
  new Refusal('NOT_FOUND', `No action has the id ${JSON.stringify(id)}.`, '"bridgedeck status" lists them.');

export type Gateway = ReturnType<typeof createGateway>;

/** The one path by which anything gets a person's consent. */
export function createGateway(core: Core, sha256: (text: string) => string, executors: Record<string, Executor>) {
  const { state } = core;
  const digestOf = (action: rules.Action) => sha256(termsText(action));
  let terminals = 0;

  function find(id: string): rules.Action {
    const action = state.action(id);
    if (action) return action;
    throw noSuchAction(id);
  }

  const withCovered = (action: rules.Action) => [action, ...(action.covers ?? []).map(find)];

  /** An action that another one covers is not asked about by itself. */
  function view(action: rules.Action, covered: Set<string>): ActionView {
    const { nonce: _nonce, voided: _voided, status: _status, expires_at: _expiry, covers = [], ...shown } = action;
    const terminal_only = executors[action.kind]?.terminalOnly ?? false;
    return {
      ...shown,
      covers,
      terminal_only,
      announce: action.announce && !covered.has(action.id),
      digest: digestOf(action),
    };
  }

  function checkConsent(action: rules.Action, consent: Consent, approver: Approver): void {
    if (consent.revision !== action.revision || consent.digest !== digestOf(action)) {
      throw new Refusal('STALE_APPROVAL', `${action.id} changed after it was shown.`, 'Read it again, then decide.');
    }
    if (needsPasskey(action) && approver.kind !== 'passkey') {
      throw new Refusal(
        'PASSKEY_REQUIRED',
        `${action.id} is tier 2, which needs a passkey.`,
        'Approve it with one in the console.',
      );
    }
    if (executors[action.kind]?.terminalOnly && approver.kind !== 'terminal') {
      throw new Refusal(
        'FORBIDDEN',
        'Only a terminal can let in a new approver.',
        `Run "bridgedeck approve ${action.id}".`,
      );
    }
  }

  /** Gives the approver's name in the journal. A refusal is recorded under `caller`. */
  async function recordApproval(
    id: string,
    consent: Consent,
    caller: string,
    prove: () => Approver | Promise<Approver>,
  ) {
    try {
      const approver = await prove();
      const actor = approver.name ? `${approver.kind}:${approver.name}` : approver.kind;
      await core.change(actor, (call) => {
        checkConsent(find(id), consent, approver);
        core.apply(merge(...withCovered(find(id)).map((each) => rules.approve(each, consent.digest, call))));
        return executors[find(id).kind]?.onApproval?.(find(id), call);
      });
      return actor;
    } catch (error) {
      if (error instanceof Refusal) {
        await core.change(caller, (call) => ({
          events: [rules.decision(find(id), call, 'approval_refused', error.message)],
        }));
      }
      throw error;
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
      const pending = rules.pendingActions(state, iso(Date.now()));
      const covered = rules.coveredAmong(pending);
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

    /** `prove` checks the approver's proof over this consent, and throws if there is none. */
    async approve(id: string, consent: Consent, caller: string, prove: () => Approver | Promise<Approver>) {
      const actor = await recordApproval(id, consent, caller, prove);
      const action = find(id);
      const run = consent.intent === 'approve_and_run' ? executors[action.kind]?.run : undefined;
      return { ok: true, message: run ? `Approved. ${await run(action, actor)}` : `Approved ${id}.` };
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
      const due = (now: string) => state.openActions().filter((action) => !rules.isOpen(action, now));
      if (!due(iso(Date.now())).length) return;
      await core.change('relay', (call) => merge(...due(call.now).map((action) => rules.expire(action, call))));
    },
  };
}
