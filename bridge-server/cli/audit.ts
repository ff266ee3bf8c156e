import { existsSync } from 'node:fs';
import { Refusal } from '../../shared/refusal.ts';
import { visibleJson } from '../../shared/text.ts';
import { loadConfig } from '../setup/config.ts';
import type { Paths } from '../setup/paths.ts';
import { toJsonLines, verifyAudit } from '../store/audit-log.ts';
import type { Decision } from '../store/chain.ts';
import { openDatabase } from '../store/database.ts';
import { eventTable } from '../store/event-table.ts';
import { answer, type Common } from './output.ts';

/** Reads the database itself, so it works with the relay stopped and does not take the relay's word. */
function storedEvents({ database }: Paths) {
  if (existsSync(database)) return eventTable(openDatabase(database));
  throw new Refusal(
    'NOT_FOUND',
    `There is no database at ${database}.`,
    'Run "bridgedeck" once, or check BRIDGEDECK_HOME.',
  );
}

export function checkAudit(paths: Paths): number {
  const { entries, fault } = verifyAudit(storedEvents(paths), loadConfig(paths).audit_log);
  if (fault) throw new Refusal('AUDIT_BROKEN', fault, 'Compare "bridgedeck audit export" with the log file.');
  return entries;
}

export function verify(common: Common): void {
  const entries = checkAudit(common.paths);
  answer(common, { ok: true, entries }, `The chain is whole: ${entries} ${entries === 1 ? 'entry' : 'entries'}.`);
}

function* asDocument(batches: Iterable<Decision[]>): Generator<string> {
  let separator = '';
  yield '{"entries": [';
  for (const batch of batches) {
    yield separator + batch.map((entry) => `\n${visibleJson(entry)}`).join();
    separator = ',';
  }
  yield '\n]}\n';
}

/** At the reader's pace, as the log can be larger than memory. */
export async function exportAudit({ paths, json }: Common): Promise<void> {
  const batches = storedEvents(paths).auditLog();
  const pieces = json ? asDocument(batches) : batches.map(toJsonLines);
  for (const piece of pieces) {
    const fault = await new Promise((written) => process.stdout.write(piece, written));
    if (fault) return;
  }
}
