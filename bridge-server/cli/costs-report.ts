import { resolve } from 'node:path';
import { calendarOf, type Days, daysOfMonth, utcDay } from '../../shared/costs/calendar.ts';
import { type CostQuery, type CostReport, costQuery } from '../../shared/costs/report.ts';
import { parse } from '../../shared/parse.ts';
import { Refusal } from '../../shared/refusal.ts';
import { DAY } from '../../shared/time.ts';
import type { Ledger } from '../costs/ledger.ts';
import { reckoningOf, report } from '../costs/report.ts';
import type { AgentHome } from '../costs/transcript-files.ts';
import { loadConfig } from '../setup/config.ts';
import { type Common, print, printJson, warn } from './output.ts';

export interface Flags extends Days {
  by?: string;
  month?: string;
  project?: string;
  label?: string[];
  model?: string;
  session?: string;
  timeZone?: string;
  csv?: boolean;
}

function daysOf({ month, from, to, timeZone }: Flags): Days {
  if (month === undefined) return { from, to };
  if (from || to) throw new Refusal('INVALID_INPUT', '--month goes with neither --from nor --to.', 'Leave one out.');
  if (/^\d{4}-(?:0[1-9]|1[0-2])$/.test(month)) return daysOfMonth(month);
  const current = daysOfMonth(calendarOf(timeZone).dayOf(Date.now()).slice(0, 7));
  if (month === 'this') return current;
  if (month === 'last') return daysOfMonth(utcDay(Date.parse(current.from) - DAY).slice(0, 7));
  throw new Refusal('INVALID_INPUT', `--month: ${JSON.stringify(month)} is no month.`, 'Give 2027-01, this or last.');
}

function queryOf(flags: Flags): CostQuery {
  const { by, model, session, timeZone: time_zone, label: labels } = flags;
  const project = flags.project && /^\.|[\\/]$/.test(flags.project) ? resolve(flags.project) : flags.project;
  return parse(costQuery, { by, ...daysOf(flags), time_zone, project, labels, model, session }, 'See "costs --help".');
}

/** Checks the flags and the config, and gives a function that prints the report. */
export function prepareReport({ paths, json }: Common, flags: Flags, ledger: Ledger, homes: AgentHome[]) {
  if (json && flags.csv) throw new Refusal('INVALID_INPUT', '--csv does not go with --json.', 'Leave one out.');
  const query = queryOf(flags);
  const reckoning = reckoningOf(ledger, loadConfig(paths));
  return async (skipped: CostReport['skipped']) => {
    const made = report(reckoning, { query }, skipped);
    if (json) return printJson(made);
    const { caveats, describeCosts } = await import('./costs-text.ts');
    if (!flags.csv) return print(describeCosts(made, homes, paths.config));
    process.stdout.write((await import('../../shared/costs/report-csv.ts')).reportCsv(made));
    caveats(made, paths.config).forEach(warn);
  };
}
