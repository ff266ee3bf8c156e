import { PERSON } from '../../shared/jobs/privacy.ts';
import type { Call } from '../../shared/state.ts';
import { DAY, iso } from '../../shared/time.ts';
import { Transcript } from '../../tests/console/transcript.ts';
import { openState } from '../../tests/rig/in-process.ts';
import type { Machine } from '../../tests/rig/machine.ts';
import { seededRandom } from './random.ts';

const JOBS_PER_COMMIT = 100;
const KINDS = ['tool_call', 'tool_call', 'tool_call', 'prompt', 'turn_completed'];
const SPAN = 20 * DAY;

export interface Amounts {
  sessions: number;
  events: number;
  jobs: number;
}

/**
 * Twenty days of work, written through the relay's own queue and journal, so that the audit chain is whole.
 * A job's six observations count among the events. Gives the sessions' transcripts.
 */
export async function storeWork(machine: Machine, { sessions, events, jobs }: Amounts): Promise<Transcript[]> {
  const random = seededRandom(1);
  const text = (typical: number, most: number) => random.text(random.size(typical, most) + 1);
  const transcripts = Array.from({ length: sessions }, (_, number) =>
    new Transcript(machine, `/srv/project-${number % 40}`).prompt(text(200, 5000)).answer('claude-opus-5-6', 'Done.'),
  );
  const keys = transcripts.map(({ key }) => key);

  using opened = openState(machine.stateDir);
  const { core, queue } = opened;

  function addJob(call: Call): void {
    const spec = { mode: 'agent', profile: 'default', client: PERSON, background: true } as const;
    const queued = queue.create({ ...spec, prompt: text(300, 20_000) }, call);
    const { job, attempt } = queue.claim(queued, 'claude-code', null, call);
    queue.markDelivered(job.id, 1);
    for (const tool of ['Read', 'Edit', 'Bash']) queue.observe(job, call, 'tool', tool, { stdout: text(200, 30_000) });
    const answer = { text: text(400, 8000), calls: [], finish_reason: 'stop' as const, usage: null };
    queue.finish(job.id, attempt.fence, { is: 'answered', answer }, call);
    for (let count = 6; count < events / jobs; count++) {
      const about = { session_key: random.oneOf(keys), kind: random.oneOf(KINDS), summary: text(80, 500) };
      core.journal.append({ ...about, at: call.now, category: 'agent', actor: 'claude-code' });
    }
  }

  for (let done = 0; done < jobs; done += JOBS_PER_COMMIT) {
    const call = { actor: 'terminal', now: iso(Date.now() - SPAN * (1 - done / jobs)), uuid: random.uuid };
    await core.journal.transact(() => Array.from({ length: JOBS_PER_COMMIT }, () => addJob(call)));
  }
  return transcripts;
}
