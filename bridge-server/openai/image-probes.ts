import * as z from 'zod';
import { isInBrowser } from '../../shared/jobs/abilities.ts';
import type { ImageProbe } from '../../shared/jobs/api.ts';
import { singleTurn } from '../../shared/jobs/completion.ts';
import { FINISHED } from '../../shared/jobs/job.ts';
import type { Profile } from '../../shared/jobs/profile.ts';
import { json } from '../http/app.ts';
import { requireAccess } from '../http/guard.ts';
import { get, post, type Route } from '../http/route.ts';
import type { Jobs } from '../jobs/service.ts';
import type { Database } from '../store/database.ts';
import { drawStripes, namesStripes, QUESTION, randomStripes } from './probe-image.ts';

const PATH = '/v1/bridge/image-input/probes';
const input = z.object({ profile: z.string().max(64) });

/** A check says nothing about another worker or model under the same name. */
const noteOf = ({ name, worker, model }: Profile) => `image-probe:${name}:${worker}:${model}`;

/** Shows a profile's model a picture, to learn whether it can see. */
export function imageProbeRoutes(db: Database, { admissions, profiles, queue, table }: Jobs): Route[] {
  function latest(profile: Profile): ImageProbe[] {
    const probe = db.note<{ job_id: string; stripes: string[] }>(noteOf(profile));
    const job = probe && table.get(probe.job_id);
    if (!probe || !job) return [];
    const answer = table.bulk(job.id, 'result')?.text ?? '';
    // A fallback's answer is not this profile's.
    const saw =
      job.status === 'succeeded' && job.route.worker === profile.worker && namesStripes(answer, probe.stripes);
    const status = saw ? 'verified' : FINISHED.includes(job.status) ? 'failed' : 'running';
    return [{ profile: profile.name, job_id: job.id, status, at: job.updated_at }];
  }

  const admit = admissions.define('check images', {
    input,
    describe: ({ profile }) => ({
      title: 'Check image input',
      fields: [
        { label: 'Profile', value: `${profile}: ${profiles.require(profile).worker}, with no tools` },
        { label: 'Agent receives', value: `A generated picture, and: ${QUESTION}` },
      ],
      profiles: [profile],
    }),
    run({ profile }, client, call): ImageProbe {
      const stripes = randomStripes();
      const request = singleTurn(QUESTION, [drawStripes(stripes)]);
      const title = `Image check of ${profile}`;
      const job = queue.create({ mode: 'inference', profile, client, background: true, title, request }, call);
      db.setNote(noteOf(profiles.require(profile)), { job_id: job.id, stripes });
      return { profile, job_id: job.id, status: 'running', at: call.now };
    },
  });

  return [
    get(PATH, 'read', () => ({ probes: profiles.all.flatMap(latest) })),
    post(PATH, 'read', async (request) => {
      requireAccess(request.caller, isInBrowser(request.caller) ? 'control' : 'admin', false);
      return json(await admit(request, request.body(input)), 202);
    }),
  ];
}
