import { setTimeout as sleep } from 'node:timers/promises';
import { aborted } from 'node:util';
import { seededRandom } from '../../scripts/bench/random.ts';
import { messageOf } from '../../shared/text.ts';
import { BRIDGEDECK, Machine } from '../rig/machine.ts';
import { postAsOwner } from '../rig/owner.ts';
import { type Relay, startRelay } from '../rig/relay.ts';
import { installAgents, PROFILES } from './agents.ts';
import { faultsIn, orphansOn } from './checks.ts';
import { HELPERS, LOADS, type Load, PROJECT, type Stage } from './loads.ts';
import { createWitness, MOMENTS } from './witness.ts';

const FLAGS = ['--port', '0', '--no-desktop-notify'];

interface Options {
  rounds: number;
  /** Fixes what each kill follows, and by how long. What else is under way then is up to the system. */
  seed: number;
  /** How long work may stand still before that is a fault, in ms. */
  patience: number;
  tell?(line: string): void;
}

/** Makes what the loads need of the first relay, and gives their token. */
async function prepare(machine: Machine): Promise<string> {
  await postAsOwner(machine, '/relay/api/deck/projects', { name: PROJECT });
  const access = ['--scope', 'admin', '--profile', PROFILES.join()];
  return (await machine.json<{ token: string }>('token', 'create', 'load', ...access)).token;
}

/** Kills a relay under load again and again, on one state directory. It stops at the first round with a fault. */
export async function crashRounds({ rounds, seed, patience, tell }: Options) {
  await using machine = new Machine();
  const random = seededRandom(seed);
  const witness = createWitness();
  let isDown = true;
  const outsideEffects = await installAgents(machine, witness, () => isDown);
  const faults: string[] = [];
  const failed = new AbortController();
  const giveUp = () => setTimeout(() => failed.abort('Some work is stuck.'), patience).unref();

  let serving = Promise.withResolvers<Relay>();
  const stage: Stage = {
    machine,
    witness,
    async send(request) {
      const asked = serving;
      try {
        return await request(await asked.promise);
      } catch (error) {
        if (asked === serving) throw error;
        return stage.send(request);
      }
    },
  };

  let token: string | undefined;
  async function start(): Promise<Relay> {
    isDown = false;
    const relay = await startRelay(machine, FLAGS);
    const created = token ?? (await prepare(machine));
    token = created;
    relay.token = async () => created;
    serving.resolve(relay);
    return relay;
  }

  async function kill(relay: Relay): Promise<void> {
    serving = Promise.withResolvers();
    isDown = true;
    const { stderr } = await relay.stop('SIGKILL');
    if (stderr) faults.push(`The relay warned: ${stderr}`);
    faults.push(...(await orphansOn(machine)), ...(await faultsIn(machine, witness, outsideEffects())));
  }

  let pieces = 0;
  /** Gives the function that lets the loads finish what they have begun. */
  function keepUp(loads: Load[]): () => Promise<unknown> {
    let isWanted = true;
    const running = Promise.all(
      loads.map(async (load) => {
        while (isWanted) await load(stage, `task-${++pieces}`);
      }),
    ).catch((error) => failed.abort(error));
    return () => {
      isWanted = false;
      return running;
    };
  }

  const finishers = [LOADS, HELPERS].map(keepUp);
  let round = 0;
  try {
    while (round < rounds && !faults.length) {
      const moment = MOMENTS[(seed + round++) % MOMENTS.length] ?? 'report';
      const delay = random.size(20, 1000) - 1;
      const relay = await start();
      using _deadline = giveUp();
      await witness.next(moment, failed.signal).catch(({ cause }) => {
        throw new Error(`While waiting for the next ${moment}: ${messageOf(cause)}\n${relay.output()}`);
      });
      await sleep(delay);
      await kill(relay);
      tell?.(`Round ${round}: killed ${delay} ms after the next ${moment}`);
      if (random.chance(0.25)) {
        const recovering = await machine.start([...BRIDGEDECK, ...FLAGS]);
        await sleep(random.between(50, 400));
        await recovering.stop('SIGKILL');
      }
    }
    if (!faults.length) {
      // Work that a crash left stuck would never finish.
      const relay = await start();
      using _deadline = giveUp();
      const stuck = aborted(failed.signal, failed);
      for (const finish of finishers) await Promise.race([finish(), stuck]);
      failed.signal.throwIfAborted();
      await kill(relay);
    }
  } catch (error) {
    faults.push(messageOf(error));
  }
  serving = Promise.withResolvers();
  return { rounds: round, faults, seen: Object.fromEntries(witness.counts), effects: outsideEffects().length };
}
