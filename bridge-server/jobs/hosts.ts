import * as z from 'zod';
import type { Host } from '../../shared/jobs/api.ts';
import { type Attempt, type Ending, IN_PROGRESS, type Job } from '../../shared/jobs/job.ts';
import { maySee } from '../../shared/jobs/privacy.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Call } from '../../shared/state.ts';
import { label } from '../../shared/text.ts';
import { after, iso, SECOND } from '../../shared/time.ts';
import { type Caller, get, type Incoming, post, type Route, waitQuery } from '../http/route.ts';
import type { Core } from '../store/core.ts';
import type { JobTable } from './job-table.ts';
import type { Queue } from './queue.ts';

const LEASE = 60 * SECOND;

const host = z.object({
  host_id: z.string().regex(/^[\w.-]{1,64}$/, 'Expected up to 64 letters, digits, dots or dashes'),
});
const report = z.object({ job_id: z.string(), fence: z.string() });
const said = z.string().max(200_000);

const LOST: Ending = {
  is: 'interrupted',
  error: { code: 'LEASE_LOST', message: 'Its host stopped reporting. Check what it did, then retry.' },
};

const isConnected = ({ seen_at }: Host) => after(seen_at, LEASE) > iso(Date.now());

/** Host conversations: a connected application claims a job under a lease, and each report carries the claim's fence. */
export function createHosts(core: Core, table: JobTable, queue: Queue) {
  const hosts = new Map<string, Host>();
  const idOf = ({ actor }: Incoming, host_id: string) => `${actor}/${host_id}`;
  const mayServe = (caller: Caller | null, job: Job) =>
    maySee(caller, job.client) || Boolean(caller?.profiles.includes(job.profile));
  const pendingFor = (caller: Caller | null) =>
    core.state.isPaused()
      ? []
      : table.withStatus('queued').filter((job) => job.mode === 'channel' && mayServe(caller, job));
  const leases = () =>
    table.withStatus(...IN_PROGRESS).flatMap((job) => (job.mode === 'channel' && table.attempt(job)) || []);
  const end = (attempt: Attempt, ending: Ending, call: Call) =>
    queue.finish(attempt.job_id, attempt.fence, ending, call);

  /** Runs a host's report against its attempt, and answers with the job's status, by which it learns to stop. */
  function fenced<Body extends z.infer<typeof report>>(
    schema: z.ZodType<Body>,
    act: (body: Body, job: Job, attempt: Attempt, call: Call) => unknown,
  ) {
    return ({ actor, body }: Incoming) => {
      const sent = body(schema);
      return core.decide(actor, (call) => {
        const { job, attempt } = queue.current(sent.job_id, sent.fence) ?? {};
        if (!job || !attempt?.lease_until || attempt.lease_until <= call.now) {
          throw new Refusal('LEASE_LOST', 'This attempt is no longer yours.', 'Stop working on it.');
        }
        act(sent, job, attempt, call);
        return { value: { status: queue.find(job.id).status }, changes: {} };
      });
    };
  }

  const renew = (attempt: Attempt, now: string) => table.putAttempt({ ...attempt, lease_until: after(now, LEASE) });

  const routes: Route[] = [
    post('/v1/bridge/hosts/heartbeat', 'control', (request) => {
      const { host_id, name = host_id } = request.body(host.extend({ name: z.string().max(200).optional() }));
      const id = idOf(request, host_id);
      return core.decide(request.actor, ({ now }) => {
        hosts.set(id, { id, name: label(name, 60), seen_at: now });
        const own = leases().filter(({ worker, lease_until }) => worker === id && (lease_until ?? '') > now);
        for (const attempt of own) renew(attempt, now);
        const jobs = own.map(({ job_id }) => ({ id: job_id, status: queue.find(job_id).status }));
        return { value: { lease_seconds: LEASE / SECOND, jobs }, changes: {} };
      });
    }),
    post('/v1/bridge/hosts/disconnect', 'control', (request) => {
      const id = idOf(request, request.body(host).host_id);
      hosts.delete(id);
      return core.change(
        request.actor,
        (call) => void leases().map((attempt) => attempt.worker === id && end(attempt, LOST, call)),
      );
    }),

    get('/v1/bridge/channel/pending', 'control', async ({ caller, query, signal }) => {
      const { wait_seconds } = query(waitQuery);
      await core.journal.waitWhile(() => !pendingFor(caller).length, wait_seconds, signal());
      return {
        jobs: pendingFor(caller).map(({ id, title, profile, created_at }) => ({ id, title, profile, created_at })),
      };
    }),
    post('/v1/bridge/channel/claim', 'control', (request) => {
      const { host_id, job_id } = request.body(host.extend({ job_id: z.string() }));
      return core.decide(request.actor, (call) => {
        const job = pendingFor(request.caller).find(({ id }) => id === job_id);
        if (!job)
          throw new Refusal(
            'NOT_CLAIMABLE',
            `${label(job_id, 64)} is not waiting for a host.`,
            'Ask what is pending again.',
          );
        const { fence, lease_until } = queue.claim(job, idOf(request, host_id), after(call.now, LEASE), call).attempt;
        const messages = table.messages(job.id);
        queue.markDelivered(job.id, messages.length);
        return {
          value: { job_id, fence, lease_until, messages: messages.map(({ role, text }) => ({ role, text })) },
          changes: {},
        };
      });
    }),
    post(
      '/v1/bridge/channel/progress',
      'control',
      fenced(report.extend({ text: said }), ({ text }, job, attempt, call) => {
        renew(attempt, call.now);
        queue.observe(job, call, 'progress', text, { text });
      }),
    ),
    post(
      '/v1/bridge/channel/complete',
      'control',
      fenced(report.extend({ text: said.default(''), error: said.optional() }), ({ text, error }, _, attempt, call) => {
        const answer = { text, calls: [], finish_reason: 'stop' as const, usage: null };
        end(
          attempt,
          error
            ? { is: 'failed', error: { code: 'HOST_FAILED', message: label(error, 500) } }
            : { is: 'answered', answer },
          call,
        );
      }),
    ),
    post(
      '/v1/bridge/channel/stopped',
      'control',
      fenced(report, (_, __, attempt, call) => end(attempt, { is: 'stopped' }, call)),
    ),
  ];

  return {
    // A browser agent must not answer in a host's name.
    routes: routes.map((route): Route => ({ ...route, handle: (request) => route.handle(requireHost(request)) })),
    connected: () => [...hosts.values()].filter(isConnected),

    async expireLeases(): Promise<void> {
      for (const known of hosts.values()) if (!isConnected(known)) hosts.delete(known.id);
      const lapsed = (now: string) => leases().filter(({ lease_until }) => (lease_until ?? '') <= now);
      if (lapsed(iso(Date.now())).length)
        await core.change('relay', (call) => void lapsed(call.now).map((attempt) => end(attempt, LOST, call)));
    },
  };
}

function requireHost(request: Incoming): Incoming {
  if (request.caller?.kind === 'token' || request.caller?.kind === 'owner') return request;
  throw new Refusal(
    'FORBIDDEN',
    'A host needs a token of its own.',
    'Create one with --scope read,control --profile NAME.',
  );
}
