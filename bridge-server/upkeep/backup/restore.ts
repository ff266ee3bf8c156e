import { existsSync, mkdirSync, mkdtempDisposableSync, statSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { Refusal } from '../../../shared/refusal.ts';
import { messageOf } from '../../../shared/text.ts';
import { iso } from '../../../shared/time.ts';
import { openLedger } from '../../costs/ledger.ts';
import { loadConfig } from '../../setup/config.ts';
import type { Paths } from '../../setup/paths.ts';
import { mirrorDecisions, verifyAudit } from '../../store/audit-log.ts';
import { openDatabase } from '../../store/database.ts';
import { eventTable } from '../../store/event-table.ts';
import { tryLock } from '../../store/lock.ts';
import { type Member, unpack, unusable } from './archive.ts';
import { stamp } from './create.ts';
import { dropRevoked } from './credentials.ts';
import { markRestored } from './hold.ts';
import { requireIntact } from './integrity.ts';
import { type Move, moveAll } from './swap.ts';

type Staged = (member: Member) => string;

function prepareDatabase(staged: Staged, paths: Paths, made_at: string) {
  const db = openDatabase(staged('database'));
  try {
    const events = eventTable(db);
    // The checksums held, so the state had this fault when it was backed up. Refusing would lose all else in it.
    const audit_fault = verifyAudit(events, staged('auditLog')).fault !== null;
    const revoked = dropRevoked(db, paths.database);
    markRestored(db);
    const summary = `Restored the backup of ${made_at}, and paused the relay`;
    const about = { category: 'decision', kind: 'restored', actor: 'terminal', session_key: null } as const;
    events.append([{ ...about, at: iso(Date.now()), summary, data: { revoked, audit_fault } }]);
    mirrorDecisions(events, staged('auditLog'), (message) => {
      throw new Error(message);
    })();
    return { revoked, audit_fault };
  } finally {
    db.close();
  }
}

/** Checks the unpacked files, and makes them safe to run on. */
function prepare(file: string, staged: Staged, paths: Paths, made_at: string) {
  try {
    [staged('database'), staged('ledger')].filter(existsSync).forEach(requireIntact);
    if (existsSync(staged('ledger'))) openLedger(staged('ledger')).close();
    const auditLog = loadConfig({ ...paths, config: staged('config') }).audit_log;
    return { auditLog, ...prepareDatabase(staged, paths, made_at) };
  } catch (error) {
    if (!(error instanceof Refusal && error.code === 'NEWER_FORMAT')) throw unusable(file, messageOf(error));
    throw new Refusal(error.code, `${file} holds a database of a later version.`, error.hint);
  }
}

/** A config that cannot be read may be the reason for the restore. */
function currentAuditLog(paths: Paths): string {
  try {
    return loadConfig(paths).audit_log;
  } catch {
    return paths.auditLog;
  }
}

export function restoreBackup(paths: Paths, file: string) {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new Refusal('NOT_FOUND', `There is no file ${file}.`, 'Name a file that "backup" made.');
  mkdirSync(paths.home, { recursive: true, mode: 0o700 });
  const lock = tryLock(paths.lock);
  if (!lock) {
    const hint = 'Stop it first: with Ctrl+C in its terminal, or with "bridgedeck service stop".';
    throw new Refusal('ALREADY_RUNNING', `A relay is running on ${paths.home}.`, hint);
  }
  using _held = { [Symbol.dispose]: lock.release };
  using scratch = mkdtempDisposableSync(join(paths.home, '.restore-'));
  const staged: Staged = (member) => join(scratch.path, member);
  const { made_at } = unpack(file, scratch.path);
  const { auditLog, ...findings } = prepare(file, staged, paths, made_at);

  const oldAuditLog = currentAuditLog(paths);
  if (auditLog !== oldAuditLog && !auditLog.startsWith(paths.home + sep) && existsSync(auditLog)) {
    const message = `The backup keeps its audit log at ${auditLog}, which may be in use by another state directory.`;
    throw new Refusal('NAME_TAKEN', message, 'Move that file aside, then restore again.');
  }
  const aside = join(paths.home, `replaced-${stamp(iso(Date.now()))}`);
  const databases = [paths.database, paths.ledger].flatMap((path) => [path, `${path}-wal`, `${path}-shm`]);
  const old = [...databases, paths.config, oldAuditLog].map((path): Move => [path, join(aside, basename(path))]);
  moveAll([
    ...old,
    [auditLog, join(aside, `earlier-${basename(auditLog)}`)],
    [staged('config'), paths.config],
    [staged('auditLog'), auditLog],
    [staged('ledger'), paths.ledger],
    [staged('database'), paths.database],
  ]);
  return { made_at, ...findings, set_aside: existsSync(aside) ? aside : null };
}
