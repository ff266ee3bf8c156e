import type { Attribution, CostImport, CostReport } from '../../shared/costs/report.ts';
import type { StatementOptions } from '../../shared/costs/statement.ts';
import type { Paths } from '../setup/paths.ts';
import { type Alert, takeAlerts } from './cap-alerts.ts';
import type { CostConfig } from './entries.ts';
import { serveTasks } from './helpers.ts';
import { addStagedImport, listImports, readyImport, stageImport } from './imports.ts';
import { type Ledger, openLedger } from './ledger.ts';
import { keepAttribution, type Question, reckoningOf, report } from './report.ts';
import { catchUp } from './scan.ts';
import { type AgentHome, usualHomes } from './transcript-files.ts';

export interface Upload {
  name: string;
  text: string;
  options: StatementOptions;
}

/** All that the relay asks of the ledger. Whatever else it asks, the ledger is brought up to date. */
export interface LedgerTask {
  paths: Paths;
  config: CostConfig;
  /** The sources that the relay watches, and their homes other than the usual ones. */
  sources: string[];
  homes: AgentHome[];
  attribution?: Attribution;
  /** The ids of staged imports that may now be made. */
  admitted: string[];
  question?: Question;
  upload?: Upload;
}

export interface LedgerAnswer {
  revision: number;
  alerts: Alert[];
  imports: CostImport[];
  /** Admitted imports that were no longer staged. */
  lost: string[];
  report?: CostReport;
  staged?: CostImport;
}

async function stage(ledger: Ledger, { name, text, options }: Upload): Promise<CostImport> {
  const { readStatement } = await import('../../shared/costs/statements/read.ts');
  const ready = readyImport(name, readStatement(text, options));
  stageImport(ledger, ready);
  return ready.summary;
}

serveTasks(async (task: LedgerTask): Promise<LedgerAnswer> => {
  using ledger = openLedger(task.paths.ledger);
  const lost = task.admitted.filter((id) => !addStagedImport(ledger, id));
  if (task.attribution) keepAttribution(ledger, task.attribution);
  const staged = task.upload && (await stage(ledger, task.upload));
  const homes = [...usualHomes(), ...task.homes].filter(({ source }) => task.sources.includes(source));
  const skipped = await catchUp(ledger, task.paths, homes);
  const reckoning = reckoningOf(ledger, task.config);
  return {
    lost,
    staged,
    revision: ledger.revision(),
    imports: listImports(ledger),
    report: task.question && report(reckoning, task.question, skipped),
    // Last, so that no refusal can lose them.
    alerts: takeAlerts(reckoning),
  };
});
