import * as z from 'zod';
import { SCOPES } from '../../shared/api.ts';
import { requireAccess } from '../http/guard.ts';
import { get, post, type Route } from '../http/route.ts';
import type { SignIn } from './sign-in.ts';
import type { Tokens } from './tokens.ts';

const secret = z.string().max(200);
const name = z.string().regex(/^\w[\w.-]{0,63}$/, 'Expected up to 64 letters, digits, dots, dashes or underscores');
const newToken = z.object({ name, scopes: z.array(z.enum(SCOPES)).min(1), profiles: z.array(name).default([]) });

export function accessRoutes(tokens: Tokens, signIn: SignIn): Route[] {
  return [
    post('/relay/api/sign-in', 'public', async ({ body }) => ({
      token: await signIn.redeem(body(z.object({ code: secret })).code),
    })),
    post('/relay/api/sign-in/requests', 'public', () => signIn.request()),
    post('/relay/api/sign-in/requests/:id', 'public', ({ param, body, signal }) =>
      signIn.claim(param('id'), body(z.object({ secret })).secret, signal()),
    ),
    post('/relay/api/sign-out', 'read', ({ caller }) => caller && tokens.signOut(caller)),
    post('/relay/api/links', 'control', ({ caller }) => {
      // A token that could make links would outlive its own revocation.
      if (caller?.kind !== 'extension') requireAccess(caller, 'owner', false);
      return { url: signIn.link() };
    }),

    get('/relay/api/tokens', 'owner', () => ({ tokens: tokens.list() })),
    post('/relay/api/tokens', 'owner', async ({ actor, body }) => {
      const { name, scopes, profiles } = body(newToken);
      return { token: await tokens.create(actor, name, scopes, profiles), name, scopes, profiles };
    }),
    post('/relay/api/tokens/revoke', 'owner', ({ actor, body }) => tokens.revoke(actor, body(z.object({ name })).name)),
  ];
}
