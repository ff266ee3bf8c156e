import * as z from 'zod';
import type { Facts } from '../../../shared/sessions/session.ts';
import type { Sink } from '../adapter.ts';
import { wasLaunchedByAirlock } from './launched.ts';
import type { Ownership } from './ownership.ts';
import type { Routers } from './routers.ts';

const flags = z.array(z.string());

/** Airlock refuses these from the person, so they are its own, and it will add them again. */
function withoutAirlocksFlags(facts: Partial<Facts>): Partial<Facts> {
  const restrictions = flags.safeParse(facts.native?.restrictions).data;
  if (!restrictions) return facts;
  const kept = restrictions.filter((flag) => !/^--(?:settings|agents)=/.test(flag));
  return { ...facts, native: { ...facts.native, restrictions: kept } };
}

/** The sink for Claude Code's watcher. It sends each conversation to the source that has it. */
export function splitSink(sink: Sink, plain: Sink | undefined, ownership: Ownership, routers: Routers): Sink {
  const sinkOf = (id: string) => (ownership.has(id) ? sink : plain);

  /** A new process decides whose the conversation is. True when Airlock certainly started it. */
  async function settleOwner(id: string, pid: number): Promise<boolean> {
    const launched = wasLaunchedByAirlock(pid);
    await routers.lookAround();
    const match = routers.of(id)?.match();
    if (launched) await ownership.take(id);
    else if (!match && sink.session(id)?.pid !== pid) await ownership.release(id);
    return launched || match?.certain === true;
  }

  return {
    ...sink,
    session: (id) => sinkOf(id)?.session(id),
    sessions: () => [
      ...sink.sessions().filter(({ id }) => ownership.has(id)),
      ...(plain?.sessions().filter(({ id }) => !ownership.has(id)) ?? []),
    ],

    async report(id, report, position) {
      await routers.ready;
      const pid = report.observations.find(({ facts }) => facts?.pid)?.facts?.pid;
      const launched = pid ? await settleOwner(id, pid) : false;
      if (!ownership.has(id)) return plain?.report(id, report, position);

      // The router saw it first, and must be heard first.
      const [{ reconcile }] = await Promise.all([import('./reconcile.ts'), routers.of(id)?.look()]);
      const observations = report.observations.map((seen) =>
        launched && seen.facts ? { ...seen, facts: withoutAirlocksFlags(seen.facts) } : seen,
      );
      const session = sink.session(id);
      const own = { ...report, observations };
      await sink.report(id, session ? reconcile(own, session, routers.of(id) !== undefined) : own, position);
    },
  };
}
