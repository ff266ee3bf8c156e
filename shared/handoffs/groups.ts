import {
  type Action,
  type Field,
  newAction,
  propose,
  revise,
  statusAt,
  type Terms,
  withdraw,
} from '../approvals/action.ts';
import { payerOf } from '../sessions/cooldown.ts';
import { sessionName } from '../sessions/session.ts';
import { type Call, type Changes, merge, type State } from '../state.ts';
import { label } from '../text.ts';
import { type Case, caseOf } from './handoff.ts';

export const GROUP = 'handoff_group';

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** What all rows have in common is shown once. Nothing that a row would show by itself is left out. */
function groupTerms(payer: string, rows: Case[]): Terms {
  const isCommon = (field: Field) => rows.every(({ action }) => action.fields.some((other) => same(other, field)));
  const own = ({ action, session }: Case): Field => ({
    label: label(sessionName(session), 16),
    value: action.fields.flatMap((field) => (isCommon(field) ? [] : [`${field.label}: ${field.value}`])).join('\n'),
  });
  return {
    tier: 1,
    title: `Continue ${rows.length} sessions that one limit stopped`,
    fields: [...rows.map(own), ...(rows[0]?.action.fields.filter(isCommon) ?? [])],
    payload: { payer, rows: rows.map(({ action }) => [action.id, action.revision, action.payload]) },
    covers: rows.map(({ action }) => action.id),
  };
}

function isGroupOf(action: Action, payer: string): boolean {
  const { payload } = action;
  return typeof payload === 'object' && payload !== null && 'payer' in payload && payload.payer === payer;
}

/**
 * Keeps one action over the pending handoffs of each account-wide limit, so that one yes answers them all.
 * Each row stays a handoff of its own, and editing it raises the group's revision too.
 */
export function regroup(state: State, call: Call): Changes | undefined {
  const pending = state.openActions().filter((action) => statusAt(action, call.now) === 'pending');
  const groups = pending.filter(({ kind }) => kind === GROUP);
  const rows = pending
    .flatMap(
      (action) => (action.kind === 'handoff' && action.tier === 1 && caseOf(state, state.handoff(action.id))) || [],
    )
    .filter(({ session }) => session.block?.reach === 'account' && !session.rehearsal);
  const limits = [...Map.groupBy(rows, ({ session }) => payerOf(session))].filter(([, cases]) => cases.length > 1);

  const changes = limits.flatMap(([payer, cases]) => {
    const terms = groupTerms(payer, cases);
    const announce = cases.some(({ action }) => action.announce);
    const group = groups.find((action) => isGroupOf(action, payer));
    if (group) return same(group.payload, terms.payload) ? [] : [revise({ ...group, announce }, terms, call)];
    const about = { id: `g-${call.uuid().slice(0, 8)}`, kind: GROUP, session_key: null, announce, expires_at: null };
    return [propose(newAction({ ...terms, ...about }, call), call)];
  });
  for (const group of groups) {
    if (!limits.some(([payer]) => isGroupOf(group, payer)))
      changes.push(withdraw(group, 'Its rows were answered', call));
  }
  return changes.length ? merge(...changes) : undefined;
}
