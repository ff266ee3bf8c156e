import { spend } from '../../shared/approvals/action.ts';
import type { Executor } from '../../shared/host/gateway.ts';
import type { Call } from '../../shared/state.ts';
import type { Jobs } from '../jobs/service.ts';
import type { Core } from '../store/core.ts';
import type { Database } from '../store/database.ts';
import { runRoutes } from './run-routes.ts';
import { createRuns } from './runs.ts';
import { STEP_APPROVAL } from './steps.ts';
import { templateRoutes } from './template-routes.ts';
import { workflowTable } from './workflow-table.ts';

const BODY_LIMIT = 4 * 1024 * 1024;

interface Parts {
  db: Database;
  core: Core;
  jobs: Jobs;
  announce(title: string, body: string): void;
  signal: AbortSignal;
}

export function startWorkflows({ db, core, jobs, announce, signal }: Parts) {
  const table = workflowTable(db);
  const runs = createRuns(core, table, jobs);

  // The queue tells of a job that fails. These stop a run without one.
  core.journal.subscribe((events) => {
    for (const { category, kind, summary, data } of events) {
      const asked = category === 'decision' && kind === 'proposed' && core.state.action(String(data?.action_id));
      if (asked && asked.kind === STEP_APPROVAL) announce('A workflow waits for your approval', `${summary}.`);
      const failed = category === 'job' && kind === 'run_failed' ? table.run(String(data?.run_id)) : undefined;
      const stuck = failed?.steps.find(({ status }) => status === 'not_started');
      if (stuck) announce(`The step "${stuck.id}" of ${failed?.id} could not start`, stuck.error ?? '');
    }
  }, signal);

  // The run follows its action's status, so spending it is all there is to do.
  const executors: Record<string, Executor> = {
    [STEP_APPROVAL]: { onApproval: (action) => ({ actions: [spend(action)] }) },
  };
  const routes = [...templateRoutes(core, table, jobs), ...runRoutes(core, table, runs, jobs)];
  return {
    executors,
    routes: routes.map((route) => ({ ...route, bodyLimit: BODY_LIMIT })),
    /** Only inside a transaction. */
    pauseAll(call: Call): void {
      for (const { id } of table.liveRuns()) runs.command(id, 'pause', call);
    },
  };
}
