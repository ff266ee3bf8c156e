import { computed } from '@preact/signals';
import { version } from '../../../package.json';
import { sleep } from '../../../shared/client/resource.ts';
import { GROUP, regroup } from '../../../shared/handoffs/groups.ts';
import { actionRoutes } from '../../../shared/host/action-routes.ts';
import { grantUser } from '../../../shared/host/away.ts';
import { callBy, createCore } from '../../../shared/host/core.ts';
import { dismissRoute } from '../../../shared/host/dismiss-route.ts';
import { groupExecutor, handoffExecutor } from '../../../shared/host/executors.ts';
import { followSessions } from '../../../shared/host/follow-sessions.ts';
import { createGateway } from '../../../shared/host/gateway.ts';
import { handoffRoutes } from '../../../shared/host/handoff-routes.ts';
import type { HandoffIndex } from '../../../shared/host/ports.ts';
import { recorder } from '../../../shared/host/recorder.ts';
import { scheduler } from '../../../shared/host/scheduler.ts';
import { toolRoutes } from '../../../shared/host/tool-routes.ts';
import { viewRoutes } from '../../../shared/host/view-routes.ts';
import { after, DAY, SECOND } from '../../../shared/time.ts';
import { digestOf } from './agents.ts';
import { simulatedAnswers, simulatedLauncher } from './launcher.ts';
import { answerWith } from './router.ts';
import { seed } from './seed.ts';
import { nothingToWaitFor, sources } from './sources.ts';
import { openStore } from './store.ts';
import { emptyWorld, stateOver, withChanges } from './world.ts';

/** The bundle's name holds a hash of its content. */
const BUILD = import.meta.url;
const PERIOD = SECOND;
const command = 'bridgedeck';

async function repeat(step: () => Promise<void>): Promise<void> {
  for (;;) await sleep(PERIOD).then(step).catch(reportError);
}

export type Host = Awaited<ReturnType<typeof startHost>>;

/** The demo's composition root: the relay's own services, over IndexedDB and simulated agents. */
export async function startHost() {
  const store = await openStore();
  const state = stateOver(store.world);
  const core = createCore(store, state, (changes) => store.replace((world) => withChanges(world, changes)));
  const record = recorder(core, { directory: '/' });
  const handoffs: HandoffIndex = {
    inFlight: () => store.world().handoffs.filter(({ stage }) => /^(scheduled|executed|launched)$/.test(stage ?? '')),
  };
  const launcher = simulatedLauncher(core, command);
  const executors = { handoff: handoffExecutor(state, launcher), [GROUP]: groupExecutor(core) };
  const gateway = createGateway(core, digestOf, executors);
  followSessions(core);
  core.onActions(() => regroup(state, callBy('relay')));

  const reseedIf = (isDue: (now: string) => boolean) =>
    core.change('relay', (call) => {
      if (!isDue(call.now)) return undefined;
      store.replace(() => emptyWorld(BUILD, call.now));
      seed(core, record, call);
    });
  // After a day every limit in the fixtures has long reset, and there is nothing left to show.
  await reseedIf((now) => store.world().build !== BUILD || after(store.world().seeded_at, DAY) < now);
  await gateway.attachTerminal(new AbortController().signal);

  const parts = { core, sources, handoffs, launcher, gateway, settle: nothingToWaitFor };
  const steps = [
    gateway.expire,
    grantUser(core, reportError),
    scheduler({ ...parts, adapterOf: () => ({}) }, PERIOD),
    simulatedAnswers(core, handoffs, record),
  ];
  for (const step of steps) repeat(step);

  const routes = [
    ...viewRoutes({ ...parts, approvers: () => [], version, command, workdir: undefined }),
    ...toolRoutes(core, sources, undefined, parts.settle),
    ...handoffRoutes(parts),
    ...actionRoutes(core.state, gateway),
    dismissRoute(core),
  ];

  return {
    request: answerWith(routes, store),
    gateway,
    world: store.committed,
    seededAt: computed(() => store.committed.value.seeded_at),
    reset: () => reseedIf(() => true),
  };
}
