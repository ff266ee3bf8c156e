import { setFlagsFromString } from 'node:v8';
import { serveTasks } from './helpers.ts';
import { openLedger } from './ledger.ts';
import { type Backlog, scanFiles } from './scan-files.ts';

export interface ScanTask {
  ledger: string;
  backlog: Backlog;
}

// A scan's time goes to native code, so the slowest compiler only takes a core from it. This holds for the whole
// process, which is never the relay's.
setFlagsFromString('--no-turbofan');

serveTasks((task: ScanTask) => {
  using ledger = openLedger(task.ledger);
  return scanFiles(ledger, task.backlog);
});
