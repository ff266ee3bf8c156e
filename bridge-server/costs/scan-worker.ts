import { serveTasks } from './helpers.ts';
import { openLedger } from './ledger.ts';
import { type Backlog, scanFiles } from './scan-files.ts';

export interface ScanTask {
  ledger: string;
  backlog: Backlog;
}

serveTasks((task: ScanTask) => {
  using ledger = openLedger(task.ledger);
  return scanFiles(ledger, task.backlog);
});
