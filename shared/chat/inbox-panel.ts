import { list } from '../deck/sections.ts';
import type { Column, Row, Widget } from '../deck/view.ts';
import { counted, type Facts, type Panel } from './panel.ts';
import { waitingTable } from './work-panels.ts';

const SINCE: Column = { title: 'Since', unit: 'time' };

function tableOf(title: string, columns: string[], rows: Row[]): Widget {
  return {
    kind: 'table',
    title,
    columns: [...columns.map((title) => ({ title })), SINCE],
    rows,
    total: rows.length,
    empty: 'None.',
  };
}

/** All that cannot go on without the person. Only the kinds that have something get a table. */
export function inboxPanel(facts: Facts): Panel & { count: number } {
  const approvals = facts.approvals().map(
    ({ id, title, tier, proposer, created_at }): Row => ({
      id,
      cells: [title, proposer, tier === 2 ? 'A passkey' : 'Any approver', id, created_at],
    }),
  );
  const sessions = facts.stoppedSessions().map(
    ({ key, id, status, source, verified, task, workdir, detail, status_since }): Row => ({
      id: key,
      cells: [status, verified ? source : `${source} (unverified)`, task ?? workdir ?? id, detail ?? '', status_since],
      tone: status === 'blocked' ? 'bad' : 'warning',
    }),
  );
  const decisions = list.decisions(facts);
  const kinds = [
    {
      noun: 'approval',
      count: approvals.length,
      table: tableOf('Waiting for your approval', ['Request', 'From', 'Needs', 'Id'], approvals),
    },
    {
      noun: 'stopped session',
      count: sessions.length,
      table: tableOf('Stopped sessions', ['Status', 'Agent', 'Session', 'Why'], sessions),
    },
    { noun: 'decision', count: decisions.length, table: waitingTable(decisions, facts) },
  ].filter(({ count }) => count);
  const told = kinds.map(({ count, noun }) => counted(count, noun)).join(', ');
  return {
    title: 'Waiting for you',
    message: told ? `Waiting for you: ${told}.` : 'Nothing waits for you.',
    widgets: kinds.map(({ table }) => table),
    count: approvals.length + sessions.length + decisions.length,
  };
}
