import * as z from 'zod';
import { APPROVER_NAME_LIMIT } from '../../shared/api.ts';
import { statusAt } from '../../shared/approvals/action.ts';
import { consentText, SIGN_IN } from '../../shared/approvals/proof.ts';
import { consentSchema } from '../../shared/host/action-routes.ts';
import type { Gateway } from '../../shared/host/gateway.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Call } from '../../shared/state.ts';
import { label } from '../../shared/text.ts';
import { iso, MINUTE } from '../../shared/time.ts';
import { get, type Incoming, post, type Route } from '../http/route.ts';
import { EXTENSION_FOLDER } from '../setup/self.ts';
import { rateLimit } from '../setup/timers.ts';
import type { Core } from '../store/core.ts';
import { isSignedBy, pair } from './extension.ts';
import type { Passkeys } from './passkeys.ts';
import type { Registry } from './registry.ts';

const name = z
  .string()
  .trim()
  .min(1)
  .max(APPROVER_NAME_LIMIT)
  .transform((text) => label(text));
const pairing = z.object({ name, public_key: z.base64url().length(43) });
const signed = consentSchema.extend({ signature: z.base64url().max(100) });
const asserted = consentSchema.extend({ assertion: z.unknown() });
const enrolment = z.object({
  name,
  registration: z.looseObject({ id: z.string() }),
  assertion: z.unknown().optional(),
});

const vouchingFor = (credentialId: string) => `enrol ${credentialId}`;

interface Parts {
  core: Core;
  gateway: Gateway;
  registry: Registry;
  url: string;
  /** Only inside a transaction. */
  consoleToken(call: Call): string;
}

export function approverRoutes({ core, gateway, registry, url, consoleToken }: Parts): Route[] {
  // Anyone on the machine can ask, and each request puts a question to the person.
  const mayEnrol = rateLimit(5, MINUTE);
  let loaded: Promise<Passkeys> | undefined;

  /** The WebAuthn library is large, and most runs never need it. */
  function passkeys(): Promise<Passkeys> {
    loaded ??= import('./passkeys.ts').then(({ createPasskeys }) => createPasskeys(registry, core));
    return loaded;
  }

  /** The guard has checked the Host, so any but ours is the person's own HTTPS gateway. */
  function siteOf({ context }: Incoming): URL {
    const addressed = new URL(`https://${context.req.header('host')}`);
    return ['localhost', '127.0.0.1'].includes(addressed.hostname) ? new URL(url) : addressed;
  }

  function requireTurn(): void {
    if (!mayEnrol()) throw new Refusal('TOO_MANY', 'Too many requests to add an approver.', 'Wait a minute.');
  }

  const statusOf = (id: string) => {
    const action = core.state.action(id);
    return action?.kind === 'enrol' ? statusAt(action, iso(Date.now())) : 'expired';
  };

  return [
    post('/relay/api/approvers/:id/rename', 'control', ({ actor, param, body }) =>
      registry.rename(actor, param('id'), body(z.object({ name })).name),
    ),
    post('/relay/api/approvers/:id/remove', 'control', ({ caller, param }) => registry.remove(caller, param('id'))),
    get('/relay/api/enrolments/:id', 'public', async ({ param, signal }) => {
      await core.journal.waitWhile(() => statusOf(param('id')) === 'pending', 25, signal());
      const status = statusOf(param('id'));
      return { status: status === 'spent' ? 'approved' : status };
    }),

    get('/relay/api/extension', 'read', () => ({ folder: EXTENSION_FOLDER, port: Number(new URL(url).port) })),
    post('/relay/api/pairings', 'public', ({ body, context }) => {
      const { name, public_key } = body(pairing);
      requireTurn();
      return pair(registry, context.req.header('origin'), name, public_key);
    }),
    post('/relay/api/actions/:id/signature', 'control', ({ caller, actor, param, body }) => {
      const { signature, ...consent } = body(signed);
      return gateway.approve(param('id'), consent, actor, () => {
        const extension = caller?.kind === 'extension' ? registry.find(caller.name) : undefined;
        if (extension && isSignedBy(extension, consentText(param('id'), consent), signature))
          return { kind: 'extension', name: extension.name };
        throw new Refusal(
          'BAD_PROOF',
          "That is not a paired extension's signature for this action.",
          'Approve it in the popup.',
        );
      });
    }),

    post('/relay/api/passkeys/options', 'control', async (request) =>
      (await passkeys()).registrationOptions(siteOf(request)),
    ),
    post('/relay/api/passkeys/vouch-options', 'control', async (request) => {
      const { credential_id } = request.body(z.object({ credential_id: z.string().max(2000) }));
      return (await passkeys()).assertionOptions(vouchingFor(credential_id), siteOf(request));
    }),
    post('/relay/api/passkeys', 'control', async (request) => {
      const { name, registration, assertion } = request.body(enrolment);
      const vouched = registry.passkeys().length > 0;
      if (vouched && !assertion) {
        throw new Refusal(
          'PASSKEY_REQUIRED',
          'A further passkey needs an existing one.',
          'If that is lost, run "bridgedeck approver remove".',
        );
      }
      const checker = await passkeys();
      const created = await checker.verifyRegistration(siteOf(request), registration);
      if (vouched) await checker.verifyAssertion(vouchingFor(created.credential_id), siteOf(request), assertion);
      requireTurn();
      return registry.propose(request.actor, { kind: 'passkey', name, vouched, ...created });
    }),
    post('/relay/api/actions/:id/challenge', 'control', async (request) =>
      (await passkeys()).assertionOptions(
        consentText(request.param('id'), request.body(consentSchema)),
        siteOf(request),
      ),
    ),
    post('/relay/api/actions/:id/assertion', 'control', (request) => {
      const { assertion, ...consent } = request.body(asserted);
      const id = request.param('id');
      return gateway.approve(id, consent, request.actor, async () =>
        (await passkeys()).verifyAssertion(consentText(id, consent), siteOf(request), assertion),
      );
    }),

    get('/relay/api/sign-in/ways', 'public', (request) => ({
      passkey: registry.passkeysAt(siteOf(request)).length > 0,
    })),
    post('/relay/api/sign-in/passkey-options', 'public', async (request) =>
      (await passkeys()).assertionOptions(SIGN_IN, siteOf(request)),
    ),
    post('/relay/api/sign-in/passkey', 'public', async (request) => {
      const { assertion } = request.body(z.object({ assertion: z.unknown() }));
      await (await passkeys()).verifyAssertion(SIGN_IN, siteOf(request), assertion);
      return { token: await core.decide('console', (call) => ({ value: consoleToken(call), changes: {} })) };
    }),
  ];
}
