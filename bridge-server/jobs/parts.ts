import type { Recorder } from '../../shared/host/recorder.ts';
import type { AskPermission } from '../agents/adapter.ts';
import type { Core } from '../store/core.ts';
import type { JobTable } from './job-table.ts';
import type { Profiles } from './profiles.ts';
import type { Queue } from './queue.ts';
import type { Workers } from './workers.ts';

/** What the pieces of the queue share. */
export interface QueueParts {
  core: Core;
  table: JobTable;
  queue: Queue;
  profiles: Profiles;
  workers: Workers;
  record: Recorder;
  worktrees: string;
  askPermission: AskPermission;
  warn(error: unknown): void;
}
