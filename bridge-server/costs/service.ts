import {
  type Attribution,
  COSTS_CHANGED,
  type CostQuery,
  type CostReport,
  NO_ATTRIBUTION,
} from '../../shared/costs/report.ts';
import { HOUR, MINUTE } from '../../shared/time.ts';
import type { Adapter } from '../agents/adapter.ts';
import type { Route } from '../http/route.ts';
import type { FeatureParts } from '../jobs/feature-parts.ts';
import { every, oneAtATime } from '../setup/timers.ts';
import type { LedgerAnswer, LedgerTask } from './ledger-worker.ts';
import type { Question } from './report.ts';
import { costRoutes } from './routes.ts';

export interface Costs {
  routes: Route[];
  /** Reads what is new in the agents' files first. `only` is the one project that the caller may see. */
  report(query: CostQuery, only?: string): Promise<CostReport>;
  /** Replaces the earlier one. */
  attribute(attribution: Attribution): void;
}

export type Consult = (wish?: Pick<LedgerTask, 'question' | 'upload'>) => Promise<LedgerAnswer>;

/** Notes in the relay's database, so that neither is lost if the relay ends before the ledger has it. */
const ATTRIBUTION = 'costs_attribution';
const ADMITTED = 'costs_admitted_imports';

export function startCosts(parts: FeatureParts & { adapters: Adapter[] }): Costs {
  const { db, core, config, paths, adapters, signal, warn } = parts;
  let perform: ((task: LedgerTask) => Promise<LedgerAnswer>) | undefined;
  let queue: Promise<unknown> = Promise.resolve();
  let attribution = db.note<Attribution>(ATTRIBUTION);
  let revision = 0;
  let wasWorkSeen = false;
  let scannedAt = Date.now();

  const admitted = () => db.note<string[]>(ADMITTED) ?? [];

  function taskNow(): LedgerTask {
    const homes = core.state.sessions().flatMap((session) => {
      const adapter = adapters.find(({ source }) => source === session.source);
      return (session.realm === 'local' && adapter?.portable?.transcriptOf(session)) || [];
    });
    return { paths, config, sources: adapters.map(({ source }) => source), homes, attribution, admitted: admitted() };
  }

  async function passOn(task: LedgerTask, answer: LedgerAnswer): Promise<void> {
    for (const { title, body } of answer.alerts) parts.announce(title, body);
    for (const id of answer.lost)
      parts.announce('An import was not made', `Newer files displaced import ${id} while it waited. Import it again.`);
    if (answer.revision === revision && !task.admitted.length) return;
    revision = answer.revision;
    await core.change('relay', ({ now: at, actor }) => {
      if (task.admitted.length) db.setNote(ADMITTED, admitted().slice(task.admitted.length));
      return {
        events: [{ at, actor, category: 'relay', kind: COSTS_CHANGED, session_key: null, summary: 'Costs changed' }],
      };
    });
  }

  const consult: Consult = (wish) => {
    const answering = queue.then(async () => {
      perform ??= (await import('./ledger-process.ts')).ledgerProcess(signal);
      [wasWorkSeen, scannedAt] = [false, Date.now()];
      const task = { ...taskNow(), ...wish };
      const answer = await perform(task);
      await passOn(task, answer);
      return answer;
    });
    queue = answering.catch(() => {});
    return answering;
  };

  const refresh = oneAtATime(async () => void (await consult().catch((error) => signal.aborted || warn(error))));

  async function answer(question: Question): Promise<CostReport> {
    const { report } = await consult({ question });
    if (!report) throw new Error('The ledger gave no report');
    return report;
  }

  core.journal.subscribe((events) => {
    wasWorkSeen ||= events.some(({ category }) => category === 'agent' || category === 'job');
  }, signal);
  // The hourly scan finds what no session reported, long before a vendor cleans it up.
  const isDue = () => wasWorkSeen || admitted().length > 0 || Date.now() - scannedAt >= HOUR;
  every(MINUTE, signal, () => isDue() && refresh(), warn);

  return {
    routes: costRoutes({
      ...parts,
      consult,
      answer,
      admit(id) {
        db.setNote(ADMITTED, [...admitted(), id]);
        setImmediate(refresh);
      },
    }),
    report: (query, only) => answer({ query, only }),

    attribute(next) {
      if (JSON.stringify(next) === JSON.stringify(attribution ?? NO_ATTRIBUTION)) return;
      attribution = next;
      core.journal.transact(() => db.setNote(ATTRIBUTION, next)).then(refresh, warn);
    },
  };
}
