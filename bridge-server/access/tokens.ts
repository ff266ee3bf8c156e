import { hash, randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { SCOPES } from '../../shared/api.ts';
import type { AppToken, TokenRecord } from '../../shared/app-tokens.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Call } from '../../shared/state.ts';
import { after, DAY, iso, MINUTE } from '../../shared/time.ts';
import type { Caller } from '../http/route.ts';
import type { Core } from '../store/core.ts';
import type { Database } from '../store/database.ts';
import { createAgentTokens } from './agent-tokens.ts';

const CONSOLE_LIFETIME = 7 * DAY;

const newToken = () => `bd_${newSecret()}`;

type NewToken = Omit<AppToken, 'created_at'>;

export function newSecret(): string {
  return randomBytes(32).toString('base64url');
}

export type Tokens = ReturnType<typeof createTokens>;

/** Only hashes are stored. The owner's token is new for each run, and is never stored at all. */
export function createTokens(db: Database, core: Core) {
  const ownerToken = newSecret();
  const ownerHash = hash('sha256', ownerToken);
  const agents = createAgentTokens(core.state, newToken);
  const revocations = new Map<string, AbortController>();

  function revocationOf(tokenHash: string, expires_at: string | null = null): AbortSignal {
    const known = revocations.get(tokenHash);
    if (known) return known.signal;
    const controller = new AbortController();
    revocations.set(tokenHash, controller);
    setMaxListeners(0, controller.signal);
    if (expires_at) endStreamsAt(tokenHash, Date.parse(expires_at));
    return controller.signal;
  }

  /** It reads the clock every minute, as a timer stands still while the machine sleeps. */
  function endStreamsAt(tokenHash: string, time: number): void {
    const left = time - Date.now();
    if (left <= 0) endStreams(tokenHash);
    else if (revocations.has(tokenHash)) setTimeout(endStreamsAt, Math.min(left, MINUTE), tokenHash, time).unref();
  }

  function requireCreatable({ name, expires_at }: Pick<NewToken, 'name' | 'expires_at'>, now: string): void {
    if (db.sql('SELECT 1 FROM tokens WHERE name = ?').get(name)) {
      throw new Refusal('NAME_TAKEN', `A token is already named "${name}".`, 'Revoke it, or choose another name.');
    }
    if (expires_at && expires_at <= now) {
      throw new Refusal('INVALID_INPUT', `expires_at: ${expires_at} has passed.`, 'Give a later time, or none.');
    }
  }

  function decide(call: Call, kind: string, summary: string): void {
    core.journal.append({ at: call.now, category: 'decision', kind, actor: call.actor, session_key: null, summary });
  }

  function insert(record: TokenRecord): string {
    const token = newToken();
    db.sql('INSERT INTO tokens VALUES (?, ?, ?)').run(hash('sha256', token), record.name, JSON.stringify(record));
    return token;
  }

  async function revoke(actor: string, column: 'name' | 'hash', value: string): Promise<void> {
    const tokenHash = await core.decide(actor, (call) => {
      const row = db.sql(`DELETE FROM tokens WHERE ${column} = ? RETURNING hash, name`).get(value);
      if (!row) throw new Refusal('NOT_FOUND', `No token is named "${value}".`, '"bridgedeck token list" shows them.');
      if (row.name) decide(call, 'token_revoked', `Revoked the token "${row.name}"`);
      return { value: String(row.hash), changes: {} };
    });
    endStreams(tokenHash);
  }

  function endStreams(tokenHash: string): void {
    revocations.get(tokenHash)?.abort();
    revocations.delete(tokenHash);
  }

  return {
    ownerToken,

    authenticate(token: string): Caller | undefined {
      const id = hash('sha256', token);
      if (id === ownerHash) {
        return {
          kind: 'owner',
          actor: 'terminal',
          name: 'owner',
          scopes: SCOPES,
          profiles: [],
          revoked: revocationOf(id),
        };
      }
      const agent = agents.authenticate(token);
      if (agent) return agent;
      const [record] = db.docs<TokenRecord>('SELECT doc FROM tokens WHERE hash = ?', id);
      if (!record || (record.expires_at && record.expires_at <= iso(Date.now()))) return undefined;
      const access = {
        scopes: record.scopes.includes('admin') ? SCOPES : record.scopes,
        profiles: record.profiles,
        project: record.project,
        revoked: revocationOf(id, record.expires_at),
      };
      return record.name === null
        ? { ...access, kind: 'console', actor: 'console', name: id }
        : { ...access, kind: 'token', actor: `token:${record.name}`, name: record.name };
    },

    requireCreatable,
    issueToAgent: agents.issue,

    /** Only inside a transaction. */
    create(wanted: NewToken, call: Call): AppToken & { token: string } {
      requireCreatable(wanted, call.now);
      const bound = wanted.project ? ` for the project "${wanted.project}"` : '';
      decide(call, 'token_created', `Created the token "${wanted.name}" with ${wanted.scopes.join(', ')}${bound}`);
      const record = { ...wanted, created_at: call.now };
      return { token: insert(record), ...record };
    },

    /** Only inside a transaction. A browser agent can reach this token, so it cannot approve or start anything. */
    createForConsole(call: Call): string {
      db.sql(`DELETE FROM tokens WHERE name IS NULL AND doc ->> 'expires_at' < ?`).run(call.now);
      const expires_at = after(call.now, CONSOLE_LIFETIME);
      return insert({ name: null, scopes: ['read', 'control'], profiles: [], created_at: call.now, expires_at });
    },

    /** Only inside a transaction. A console's token goes too, as a browser agent may hold it. Gives how many there were. */
    revokeAll(): number {
      const hashes = db.sql('DELETE FROM tokens RETURNING hash').all();
      for (const { hash } of hashes) endStreams(String(hash));
      agents.revokeAll();
      return hashes.length;
    },

    list: () => db.docs<AppToken>('SELECT doc FROM tokens WHERE name IS NOT NULL ORDER BY name'),
    revoke: (actor: string, name: string) => revoke(actor, 'name', name),
    /** A pasted token outlives the tab that used it. */
    signOut: async (caller: Caller) =>
      caller.kind === 'console' ? revoke(caller.actor, 'hash', caller.name) : undefined,
  };
}
