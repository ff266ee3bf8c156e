import * as z from 'zod';
import { requireAccess } from '../http/guard.ts';
import { post, type Route } from '../http/route.ts';
import type { SignIn } from './sign-in.ts';
import type { Tokens } from './tokens.ts';

const secret = z.string().max(200);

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
  ];
}
