import * as z from 'zod';
import { SCOPES } from '../../shared/api.ts';
import { PRESET_NAMES, PRESETS } from '../../shared/app-tokens.ts';
import { profileName as name } from '../../shared/jobs/profile.ts';
import { clockTime, iso } from '../../shared/time.ts';
import type { Deck } from '../deck/service.ts';
import { get, type Incoming, post, type Route } from '../http/route.ts';
import { answerAdmission } from '../jobs/admissions.ts';
import { requireProfile, requireScopeOrBrowser } from '../jobs/job-access.ts';
import type { Jobs } from '../jobs/service.ts';
import type { Core } from '../store/core.ts';
import type { Tokens } from './tokens.ts';

const PATH = '/v1/bridge/admin/tokens';

const newToken = z.strictObject({
  name,
  profiles: z.array(name).max(100).default([]),
  expires_at: z.iso
    .datetime({ offset: true })
    .transform((time) => iso(Date.parse(time)))
    .nullable()
    .default(null),
});
const withScopes = newToken
  .extend({ scopes: z.array(z.enum(SCOPES)).min(1), project: z.string().min(1).max(200).optional() })
  .refine(({ scopes, project }) => !(project && scopes.includes('admin')), {
    path: ['project'],
    error: 'A token with the admin scope cannot be bound to one project',
  });
const withPreset = newToken.extend({ preset: z.enum(PRESET_NAMES) });

export function tokenRoutes(core: Core, tokens: Tokens, { admissions, profiles }: Jobs, deck: Deck): Route[] {
  const list = () => ({ tokens: tokens.list() });
  const revoke = ({ actor, body }: Incoming) => tokens.revoke(actor, body(z.object({ name })).name);
  const asAdmin = (handle: Route['handle']) => (request: Incoming) => {
    requireScopeOrBrowser(request.caller, 'admin');
    return handle(request);
  };

  const admitToken = admissions.define('create token', {
    input: withPreset,
    secret: true,
    describe(token) {
      tokens.requireCreatable(token, iso(Date.now()));
      const { title, scopes } = PRESETS[token.preset];
      const fields = [
        { label: 'Access', value: `${title} (${scopes.join(', ')})` },
        {
          label: 'Native jobs on',
          value: token.profiles.map((name) => profiles.describe(name)).join('\n') || 'no profile',
        },
        { label: 'Expires', value: token.expires_at ? clockTime(token.expires_at) : 'never' },
        { label: 'Shown to', value: 'the console tab that asked, and so to any browser agent in it' },
      ];
      return { title: `Create the token "${token.name}"`, fields };
    },
    run({ preset, ...token }, _, call) {
      for (const profile of token.profiles) profiles.require(profile);
      return tokens.create({ ...token, scopes: PRESETS[preset].scopes }, call);
    },
  });

  async function create(request: Incoming): Promise<Response> {
    const wanted = request.body(withPreset);
    // Otherwise an admin token could give itself any profile.
    for (const profile of wanted.profiles) {
      profiles.require(profile);
      requireProfile(request.caller, 'agent', profile);
    }
    return answerAdmission(await admitToken(request, wanted));
  }

  return [
    get('/relay/api/tokens', 'owner', list),
    post('/relay/api/tokens', 'owner', ({ actor, caller, body }) =>
      core.decide(actor, (call) => {
        const wanted = body(withScopes);
        const project = wanted.project && deck.projectFor(caller, wanted.project).id;
        return { value: tokens.create({ ...wanted, project }, call), changes: {} };
      }),
    ),
    post('/relay/api/tokens/revoke', 'owner', revoke),

    get(PATH, 'read', asAdmin(list)),
    post(PATH, 'read', asAdmin(create)),
    // Taking access away needs no consent.
    post(`${PATH}/revoke`, 'read', asAdmin(revoke)),
  ];
}
