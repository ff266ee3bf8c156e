import { mkdirSync } from 'node:fs';
import { generic } from '../../bridge-server/agents/generic/index.ts';
import { jobTable } from '../../bridge-server/jobs/job-table.ts';
import { loadProfiles } from '../../bridge-server/jobs/profiles.ts';
import { createQueue } from '../../bridge-server/jobs/queue.ts';
import { relayState } from '../../bridge-server/relay-state.ts';
import { loadConfig } from '../../bridge-server/setup/config.ts';
import { statePaths } from '../../bridge-server/setup/paths.ts';
import { openDatabase } from '../../bridge-server/store/database.ts';

/** The relay's state and queue over a real database in `folder`, with no server, watcher or timer. */
export function openState(folder: string) {
  mkdirSync(folder, { recursive: true });
  const paths = statePaths(folder);
  const config = loadConfig(paths);
  const db = openDatabase(paths.database);
  const stored = relayState(db, [generic()], config, [], { folder: paths.transfers, signal: AbortSignal.abort() });
  const table = jobTable(db);
  const profiles = loadProfiles(config, folder, paths.config);
  return {
    ...stored,
    db,
    table,
    profiles,
    queue: createQueue(stored.core, table, profiles),
    [Symbol.dispose]: db.close,
  };
}
