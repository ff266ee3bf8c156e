import type { AttemptView } from '../../../shared/jobs/api.ts';
import type { Job } from '../../../shared/jobs/job.ts';
import { startAnthropicMock } from '../../../tests/rig/anthropic/mock.ts';
import { installClaudeCode } from '../../../tests/rig/claude-code.ts';
import { ensureClis } from '../../../tests/rig/clis.ts';
import { jobReaches } from '../../../tests/rig/jobs.ts';
import { Machine } from '../../../tests/rig/machine.ts';
import { openStore } from '../../../tests/rig/owner.ts';
import { type RelayClient, startRelay } from '../../../tests/rig/relay.ts';
import type { Figure } from '../figure.ts';
import { millisecondsOf, percentile } from '../sampling.ts';

const STORED = 50_000;
const REQUESTS = 200;
const STARTS = 20;
const JOBS = '/v1/bridge/jobs';

const copyId = (number: number) => `job-copy-${number}`;

async function complete(relay: RelayClient): Promise<{ id: string; waited: number }> {
  const { id, created_at } = (await relay.post<Job>(JOBS, { prompt: 'Name a bird.', mode: 'inference' })).body;
  await jobReaches(relay, id, 'succeeded');
  const [attempt] = (await relay.get<{ attempts: AttemptView[] }>(`${JOBS}/${id}/attempts`)).body.attempts;
  return { id, waited: Date.parse(attempt?.started_at ?? '') - Date.parse(created_at) };
}

/** Copies a job that really ran, with its attempt, request, result and events. Every hundredth is the token `rare`'s. */
function multiply(machine: Machine, id: string): void {
  using db = openStore(machine);
  const copy = (insert: string) =>
    db
      .prepare(`WITH RECURSIVE copies(n, new) AS
        (SELECT 1, 'job-copy-1' UNION ALL SELECT n + 1, 'job-copy-' || (n + 1) FROM copies WHERE n < ${STORED}) ${insert}`)
      .run({ id });
  copy(`INSERT INTO jobs SELECT new, iif(n % 100, client, 'token:rare'), status, replace(doc, :id, new)
    FROM copies, jobs WHERE id = :id`);
  db.exec(`UPDATE jobs SET doc = json_set(doc, '$.client', client) WHERE client = 'token:rare'`);
  copy('INSERT INTO attempts SELECT new, number, replace(doc, :id, new) FROM copies, attempts WHERE job_id = :id');
  copy('INSERT INTO job_bulk SELECT new, part, at, doc FROM copies, job_bulk WHERE job_id = :id');
  copy(`INSERT INTO events SELECT NULL, at, category, kind, actor, 'job:' || new, summary, replace(data, :id, new), hash
    FROM copies, events WHERE session_key = 'job:' || :id`);
}

export async function measure(): Promise<Figure[]> {
  ensureClis();
  await using machine = new Machine();
  installClaudeCode(machine, machine.own(await startAnthropicMock()));
  const first = await startRelay(machine, ['--no-desktop-notify']);
  const rare = await first.createToken(['read'], 'rare');
  const { id } = await complete(first);
  await first.stop();
  multiply(machine, id);
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  const owner = await relay.token();

  async function p95(what: string, pathOf: (job: string) => string, token = owner): Promise<Figure> {
    const samples: number[] = [];
    for (let round = 1; round <= REQUESTS; round++) {
      const path = pathOf(copyId((round * STORED) / REQUESTS));
      const request = async () => {
        const { status } = await relay.get(path, { token });
        if (status !== 200) throw new Error(`${path} gave ${status}.`);
      };
      samples.push(await millisecondsOf(request));
    }
    return {
      what: `With 50,000 jobs, ${what}, p95`,
      value: percentile(samples, 0.95),
      unit: 'ms',
      target: { atMost: 20 },
    };
  }

  const figures = [
    await p95('the newest page', () => JOBS),
    await p95('a page of 200 from anywhere', (job) => `${JOBS}?limit=200&after=${job}`),
    await p95("a page of one client's", (job) => `${JOBS}?order=asc&after=${job}`, rare),
    await p95('the status', () => '/v1/bridge/status'),
    await p95('a job', (job) => `${JOBS}/${job}`),
  ];
  for (const part of ['result', 'attempts', 'messages', 'tools', 'audit']) {
    figures.push(await p95(`a job's ${part}`, (job) => `${JOBS}/${job}/${part}`));
  }
  const waits: number[] = [];
  for (let round = 0; round < STARTS; round++) waits.push((await complete(relay)).waited);
  return [
    ...figures,
    { what: 'Queued to started, p95', value: percentile(waits, 0.95), unit: 'ms', target: { atMost: 20 } },
  ];
}
