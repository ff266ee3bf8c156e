import { hash } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import * as z from 'zod';
import type { ApproverView, Enrolment } from '../../shared/api.ts';
import { type Action, type Field, newAction, propose, spend, withdraw } from '../../shared/approvals/action.ts';
import { askWithCode } from '../../shared/approvals/matching-code.ts';
import type { Executor } from '../../shared/host/gateway.ts';
import { Refusal } from '../../shared/refusal.ts';
import { type Call, type Changes, merge } from '../../shared/state.ts';
import type { Caller } from '../http/route.ts';
import type { Core } from '../store/core.ts';
import type { Database } from '../store/database.ts';

const common = { name: z.string(), public_key: z.string() };
const credentialSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('extension'), ...common, token_hash: z.string() }),
  z.object({
    kind: z.literal('passkey'),
    ...common,
    credential_id: z.string(),
    rp_id: z.string(),
    counter: z.number(),
    /** Whether a passkey that was already enrolled vouched for this one. */
    vouched: z.boolean(),
  }),
]);

export type Credential = z.infer<typeof credentialSchema>;
export type Approver = Credential & { id: string; created_at: string };
export type Passkey = Extract<Approver, { kind: 'passkey' }>;
export type Registry = ReturnType<typeof createRegistry>;

const ABILITIES: Record<Credential['kind'], string> = {
  extension: 'read sessions, and approve tier 1 actions from its popup',
  passkey: 'sign in to the console, and approve any action, including those that spend money',
};

/** The extensions and passkeys that can approve. Each gets in by an action that only a terminal can approve. */
export function createRegistry(db: Database, core: Core, command: string) {
  const revocations = new Map<string, AbortController>();
  const all = () => db.docs<Approver>('SELECT doc FROM approvers ORDER BY rowid');
  const passkeys = () => all().filter((approver) => approver.kind === 'passkey');
  const put = (approver: Approver) =>
    void db
      .sql('INSERT INTO approvers VALUES (?, ?) ON CONFLICT DO UPDATE SET doc = excluded.doc')
      .run(approver.id, JSON.stringify(approver));

  function find(id: string): Approver {
    const approver = all().find((approver) => approver.id === id);
    if (approver) return approver;
    throw new Refusal(
      'NOT_FOUND',
      `No approver has the id ${JSON.stringify(id)}.`,
      '"bridgedeck approver list" shows them.',
    );
  }

  function record({ now: at, actor }: Call, kind: string, summary: string): Changes {
    return { events: [{ at, category: 'decision', kind, actor, session_key: null, summary }] };
  }

  function enrol(action: Action, call: Call): Changes {
    const credential = credentialSchema.parse(action.payload);
    // Two first passkeys can be waiting at once.
    if (credential.kind === 'passkey' && !credential.vouched && passkeys().length) {
      throw new Refusal('PASSKEY_REQUIRED', 'A further passkey needs an existing one.', 'Add it again in the console.');
    }
    put({ ...credential, id: action.id, created_at: call.now });
    return merge(
      { actions: [spend(action)] },
      record(call, 'approver_added', `Added the ${credential.kind} "${credential.name}"`),
    );
  }

  const removalsOf = (id: string) =>
    core.state.openActions().filter(({ kind, payload }) => kind === 'unenrol' && payload === id);

  function remove(id: string, call: Call): Changes {
    const { kind, name } = find(id);
    db.sql('DELETE FROM approvers WHERE id = ?').run(id);
    revocations.get(id)?.abort();
    revocations.delete(id);
    const moot = removalsOf(id).filter(({ status }) => status === 'pending');
    return merge(
      record(call, 'approver_removed', `Removed the ${kind} "${name}"`),
      ...moot.map((action) => withdraw(action, 'The passkey is already removed', call)),
    );
  }

  const executors: Record<string, Executor> = {
    enrol: { terminalOnly: true, onApproval: enrol },
    unenrol: {
      onApproval: (action, call) => merge({ actions: [spend(action)] }, remove(String(action.payload), call)),
    },
  };

  return {
    executors,
    find,
    passkeys,
    /** A passkey answers only on the host name that it was made on. */
    passkeysAt: (site: URL) => passkeys().filter(({ rp_id }) => rp_id === site.hostname),
    put,
    list: (): ApproverView[] => all().map(({ id, kind, name, created_at }) => ({ id, kind, name, created_at })),

    propose: (actor: string, credential: Credential): Promise<Enrolment> =>
      core.decide(actor, (call) => {
        const { kind, name } = credential;
        const fields: Field[] = [
          { label: 'Name', value: name },
          { label: 'It may', value: ABILITIES[kind] },
        ];
        const title = kind === 'extension' ? 'Pair a browser extension' : 'Add a passkey';
        const { action, code } = askWithCode('enrol', { tier: 1, title, fields, payload: credential }, call);
        return {
          value: { id: action.id, code, command: `${command} approve ${action.id}` },
          changes: propose(action, call),
        };
      }),

    rename: (actor: string, id: string, name: string) =>
      core.change(actor, (call) => {
        const approver = find(id);
        put({ ...approver, name });
        return record(call, 'approver_renamed', `Renamed the ${approver.kind} "${approver.name}" to "${name}"`);
      }),

    /** Without a passkey a new one needs only the terminal, so from a browser, removing one is tier 2. */
    remove: (caller: Caller | null, id: string): Promise<{ action_id: string | null }> =>
      core.decide<{ action_id: string | null }>(caller?.actor ?? '', (call) => {
        const { kind, name } = find(id);
        if (kind === 'extension' || caller?.kind === 'owner')
          return { value: { action_id: null }, changes: remove(id, call) };
        const [asked] = removalsOf(id);
        if (asked) return { value: { action_id: asked.id }, changes: {} };
        const terms = { tier: 2, title: 'Remove a passkey', payload: id } as const;
        const about = {
          id: `r-${call.uuid().slice(0, 8)}`,
          kind: 'unenrol',
          session_key: null,
          announce: false,
          expires_at: null,
        };
        const action = newAction({ ...terms, ...about, fields: [{ label: 'Name', value: name }] }, call);
        return { value: { action_id: action.id }, changes: propose(action, call) };
      }),

    /** An extension's token works exactly while it is paired. */
    authenticate(token: string): Caller | undefined {
      const tokenHash = hash('sha256', token);
      const paired = all().find((approver) => approver.kind === 'extension' && approver.token_hash === tokenHash);
      if (!paired) return undefined;
      const revocation = revocations.get(paired.id) ?? new AbortController();
      revocations.set(paired.id, revocation);
      setMaxListeners(0, revocation.signal);
      return {
        kind: 'extension',
        actor: 'extension',
        name: paired.id,
        scopes: ['read', 'control'],
        profiles: [],
        revoked: revocation.signal,
      };
    },
  };
}
