import {
  type Action,
  type Field,
  newAction,
  pendingActions,
  propose,
  revise,
  type Terms,
  withdraw,
} from '../approvals/action.ts';
import { payerOf } from '../sessions/cooldown.ts';
import { sessionName } from '../sessions/session.ts';
import { type Call, type Changes, merge, type State } from '../state.ts';
import { label } from '../text.ts';
import type { Case } from './handoff.ts';

export const GROUP = 'handoff_group';

type Row = Pick<Case, 'action' | 'session'>;

const textOf = ({ label, value }: Field) => `${label}: ${value}`;

/** A row's terms change only with its revision, so a proof over this covers them. */
const payloadOf = (payer: string, rows: Row[]) => ({
  payer,
  rows: rows.map(({ action }) => [action.id, action.revision]),
});

/** What all rows have in common is shown once. Nothing that a row would show by itself is left out. */
function groupTerms(payer: string, rows: Row[]): Terms {
  const isIn = ({ action }: Row, { label, value }: Field) =>
    action.fields.some((field) => field.label === label && field.value === value);
  const common = rows[0]?.action.fields.filter((field) => rows.every((row) => isIn(row, field))) ?? [];
  const shownOnce = common.map(textOf);
  const own = ({ action, session }: Row): Field => ({
    label: label(sessionName(session), 16),
    value: action.fields
      .map(textOf)
      .filter((text) => !shownOnce.includes(text))
      .join('\n'),
  });
  return {
    tier: 1,
    title: `Continue ${rows.length} sessions that one limit stopped`,
    fields: [...rows.map(own), ...common],
    payload: payloadOf(payer, rows),
    covers: rows.map(({ action }) => action.id),
  };
}

/** The audit log has each row's fields already. With every revision repeating them, it would grow by the square. */
function regrouped(group: Action, terms: Terms, call: Call): Changes {
  const { actions, events = [] } = revise(group, terms, call);
  const [before, now] = [new Set(group.covers), new Set(terms.covers)];
  const change = { added: [...now.difference(before)], removed: [...before.difference(now)] };
  return {
    actions,
    events: events.map((event) => ({ ...event, data: { ...event.data, fields: undefined, ...change } })),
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
  const pending = pendingActions(state, call.now);
  const groups = pending.filter(({ kind }) => kind === GROUP);
  const rows = pending.flatMap((action) => {
    const session = action.kind === 'handoff' && action.tier === 1 && state.session(action.session_key ?? '');
    return session && session.block?.reach === 'account' && !session.rehearsal ? { action, session } : [];
  });
  const limits = [...Map.groupBy(rows, ({ session }) => payerOf(session))].filter(([, cases]) => cases.length > 1);

  const changes = limits.flatMap(([payer, cases]) => {
    const group = groups.find((action) => isGroupOf(action, payer));
    if (JSON.stringify(group?.payload) === JSON.stringify(payloadOf(payer, cases))) return [];
    const terms = groupTerms(payer, cases);
    const announce = cases.some(({ action }) => action.announce);
    if (group) return [regrouped({ ...group, announce }, terms, call)];
    const about = { id: `g-${call.uuid().slice(0, 8)}`, kind: GROUP, session_key: null, announce, expires_at: null };
    return [propose(newAction({ ...terms, ...about }, call), call)];
  });
  for (const group of groups) {
    if (!limits.some(([payer]) => isGroupOf(group, payer)))
      changes.push(withdraw(group, 'Its rows were answered', call));
  }
  return changes.length ? merge(...changes) : undefined;
}
