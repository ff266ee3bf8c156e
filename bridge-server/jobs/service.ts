import type { JournalEvent } from '../../shared/events.ts';
import type { HandoffIndex, Sources } from '../../shared/host/ports.ts';
import { type Ending, FINISHED, IN_PROGRESS } from '../../shared/jobs/job.ts';
import { SECOND } from '../../shared/time.ts';
import type { Adapter } from '../agents/adapter.ts';
import { endLeftoverTree } from '../agents/process-tree.ts';
import type { Config } from '../setup/config.ts';
import { every } from '../setup/timers.ts';
import type { Database } from '../store/database.ts';
import { createAdmissions } from './admissions.ts';
import { commandRoutes } from './command-routes.ts';
import { dispatcher } from './dispatcher.ts';
import { createHosts } from './hosts.ts';
import { jobHandoffs } from './job-handoffs.ts';
import { jobRoutes } from './job-routes.ts';
import { jobTable } from './job-table.ts';
import type { QueueParts } from './parts.ts';
import { createQueue } from './queue.ts';
import { createRunner } from './runner.ts';
import { statusRoutes } from './status-routes.ts';
import { createWorkers } from './workers.ts';

const CRASHED: Ending = {
  is: 'interrupted',
  error: {
    code: 'RELAY_STOPPED',
    message: 'The relay stopped while it ran. Check what it did, then retry or follow up.',
  },
};

interface Parts extends Omit<QueueParts, 'table' | 'queue' | 'workers'> {
  db: Database;
  config: Config;
  adapters: Adapter[];
  sources: Sources;
  handoffs: HandoffIndex;
  settle(): Promise<void>;
  announce(title: string, body: string): void;
  url: string;
  signal: AbortSignal;
}

export type Jobs = ReturnType<typeof startJobs>;

export function startJobs(given: Parts) {
  const { db, core, config, profiles, signal, warn } = given;
  const table = jobTable(db);
  const queue = createQueue(core, table, profiles);
  const parts = { ...given, table, queue, workers: createWorkers(given.adapters, core.state, config, signal) };
  const runner = createRunner(parts);
  const admissions = createAdmissions(db, core);
  const hosts = createHosts(core, table, queue);
  const handoffs = jobHandoffs(parts);
  const dispatch = dispatcher({
    ...parts,
    runner,
    concurrency: config.concurrency,
    isHandingOff: handoffs.isHandingOff,
    onFinished: handoffs.afterAttempt,
  });
  const onOurClis = () => table.withStatus(...IN_PROGRESS).filter(({ mode }) => mode !== 'channel');
  queue.onChange((job) => job.status === 'canceled' && handoffs.dismiss(job));

  /** What an interrupted attempt did is not known, so it is never run again unasked. A host's lease outlives us. */
  async function recover(): Promise<void> {
    // Their callers' connections ended with the last relay.
    const abandoned = table.withStatus('queued').filter(({ background }) => !background);
    if (abandoned.length) {
      await core.change('relay', (call) => void abandoned.map(({ id }) => queue.command(id, 'cancel', call)));
    }
    for (const attempt of onOurClis().flatMap((job) => table.attempt(job) ?? [])) {
      if (attempt.process) await endLeftoverTree(attempt.process.pid, attempt.process.stamp).catch(warn);
      await core.change('relay', (call) => void queue.finish(attempt.job_id, attempt.fence, CRASHED, call));
    }
  }
  const recovered = recover().catch(warn);

  async function step(): Promise<void> {
    await recovered;
    if (!signal.aborted) await Promise.all([dispatch(), handoffs.step()]);
  }

  function tell({ kind, data }: JournalEvent): void {
    const job = data?.background ? table.get(String(data.job_id)) : undefined;
    if (!job || job.status !== kind) return;
    if (job.error && (job.paused_for === 'needs_you' || (FINISHED.includes(job.status) && kind !== 'canceled'))) {
      given.announce(`Job ${job.id} ${job.paused_for ? 'needs you' : kind.replace('_', ' ')}`, job.error.message);
    } else if (kind === 'succeeded' && !table.count('queued', 'paused', ...IN_PROGRESS)) {
      given.announce('The job queue is empty', `The last job, ${job.id}, succeeded.`);
    }
  }

  core.journal.subscribe((events) => {
    const isNews = ({ category, kind }: JournalEvent) =>
      category === 'decision' || kind === 'blocked' || (category === 'job' && kind !== 'tool');
    if (events.some(isNews)) step().catch(warn);
    for (const event of events) if (event.category === 'job') tell(event);
  }, signal);
  // Resets and leases end by the clock, which a timer would get wrong across a sleep.
  every(2 * SECOND, signal, () => Promise.all([step(), hosts.expireLeases()]), warn);
  signal.addEventListener('abort', () => {
    for (const { id } of onOurClis()) runner.stop(id, CRASHED);
  });
  step().catch(warn);

  return {
    table,
    queue,
    profiles,
    workers: parts.workers,
    admissions,
    dismiss: handoffs.dismiss,
    onText: runner.onText,
    routes: [
      ...jobRoutes(parts, runner),
      ...commandRoutes(parts, admissions),
      ...statusRoutes(parts, given.url, hosts.connected),
      ...hosts.routes,
    ],
  };
}
