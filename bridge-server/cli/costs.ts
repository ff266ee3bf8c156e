import { openLedger } from '../costs/ledger.ts';
import { catchUp } from '../costs/scan.ts';
import { usualHomes } from '../costs/transcript-files.ts';
import type { Flags } from './costs-report.ts';
import type { Common } from './output.ts';

export async function showCosts(common: Common, flags: Flags): Promise<void> {
  const homes = usualHomes();
  using ledger = openLedger(common.paths.ledger);
  // The schemas take as long to load as a thread takes to start.
  const preparing = import('./costs-report.ts').then(({ prepareReport }) =>
    prepareReport(common, flags, ledger, homes),
  );
  const [skipped, printReport] = await Promise.all([catchUp(ledger, common.paths, homes, preparing), preparing]);
  await printReport(skipped);
}
