import type { JobRoute } from '../../shared/jobs/job.ts';
import { Refusal } from '../../shared/refusal.ts';
import { cooldownOn, payerKey } from '../../shared/sessions/cooldown.ts';
import type { State } from '../../shared/state.ts';
import { iso } from '../../shared/time.ts';
import type { Adapter } from '../agents/adapter.ts';
import type { Worker } from '../agents/worker.ts';
import type { Config } from '../setup/config.ts';

export type Workers = ReturnType<typeof createWorkers>;

/** The agents' CLIs, each loaded when a job first needs it, and how their accounts stand. */
export function createWorkers(adapters: Adapter[], state: State, config: Config, signal: AbortSignal) {
  const loaded = new Map<string, Promise<Worker>>();

  async function load(source: string): Promise<Worker> {
    const worker = loaded.get(source) ?? adapters.find((adapter) => adapter.source === source)?.worker?.(signal);
    if (!worker) throw new Refusal('CLI_MISSING', `This relay does not run ${source}.`, 'Start it without --source.');
    loaded.set(source, worker);
    return worker;
  }

  // A guessed cooldown would hold jobs back for longer than most such limits last.
  const knownLimits = () => state.cooldowns().filter(({ estimated, until }) => !estimated && until > iso(Date.now()));

  async function standing({ worker, model, prefer_key }: JobRoute, fresh = false) {
    const readiness = await (await load(worker)).readiness(prefer_key, fresh);
    const effective_model = model ?? readiness.default_model;
    const payer = payerKey('local', readiness.provider, readiness.account);
    const limited_until = cooldownOn(knownLimits(), payer, effective_model ?? '', iso(Date.now()))?.until ?? null;
    return {
      ...readiness,
      billing: config.billing[worker] ?? readiness.billing,
      effective_model,
      payer,
      limited_until,
    };
  }

  return {
    load,
    standing,

    /** Asking a CLI who pays costs as much as starting it, so that waits until some account is at a limit. */
    async limitedUntil(route: JobRoute): Promise<string | null> {
      const found = knownLimits().length ? await standing(route) : undefined;
      return found?.signed_in ? found.limited_until : null;
    },

    /** The first of `routes` that can take work now without spending money, other than the one that is `stopped`. */
    async firstFlatRate(routes: JobRoute[], stopped: JobRoute): Promise<JobRoute | undefined> {
      const others = routes.filter(
        ({ worker, model }) => worker !== stopped.worker || (model && model !== stopped.model),
      );
      for (const route of others) {
        const found = await standing(route).catch(() => undefined);
        if (found?.signed_in && found.billing === 'flat' && !found.limited_until)
          return { ...route, model: found.effective_model };
      }
      return undefined;
    },
  };
}
