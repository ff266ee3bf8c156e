import type { Config } from '../setup/config.ts';
import type { Paths } from '../setup/paths.ts';
import type { Core } from '../store/core.ts';
import type { Database } from '../store/database.ts';
import type { Admissions } from './admissions.ts';

/** What the relay gives to each feature above the queue. */
export interface FeatureParts {
  db: Database;
  core: Core;
  config: Config;
  paths: Paths;
  admissions: Admissions;
  announce(title: string, body: string): void;
  signal: AbortSignal;
  warn(error: unknown): void;
}
