import { resolve } from 'node:path';
import { visible } from '../../shared/text.ts';
import { clockTime } from '../../shared/time.ts';
import { selfCommand } from '../setup/self.ts';
import { createBackup } from '../upkeep/backup/create.ts';
import { restoreBackup } from '../upkeep/backup/restore.ts';
import { answer, type Common } from './output.ts';

export async function backup(common: Common, target: string): Promise<void> {
  const made = await createBackup(common.paths, target);
  answer(common, made, `Backed up to ${made.file}`);
}

export function restore(common: Common, file: string): void {
  const restored = restoreBackup(common.paths, resolve(file));
  const { made_at, set_aside, revoked, audit_fault } = restored;
  const removed = Object.entries(revoked).filter(([, names]) => names.length);
  const lines = [
    `Restored the backup of ${clockTime(made_at)}.`,
    ...(set_aside ? [`The state that it replaced is in ${set_aside}`] : []),
    ...removed.map(([kind, names]) => `Removed the ${kind} that may have been revoked since: ${names.join(', ')}`),
    ...(audit_fault ? ['Its audit log has a fault, which "bridgedeck audit verify" names.'] : []),
    'The relay starts paused. Open approvals are rejected, and each waiting job and workflow is paused by itself,',
    'as it may have run since. After starting the relay, lift the pause with:',
    `  ${selfCommand(common.paths)} unpause`,
  ];
  answer(common, restored, visible(lines.join('\n')));
}
