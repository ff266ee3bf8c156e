import { setMaxListeners } from 'node:events';
import { Refusal } from '../../shared/refusal.ts';
import type { State } from '../../shared/state.ts';
import type { Caller } from '../http/route.ts';

/**
 * What `bridgedeck mcp` calls tools with: one token per agent and project, which may only report. Asking for one takes
 * the owner's token, so it grants nothing new, and is neither stored nor audited. It ends with the relay.
 */
export function createAgentTokens(state: State, newToken: () => string) {
  const issued = new Map<string, { caller: Caller; revocation: AbortController }>();

  /** A plain pause only stops new work. */
  function isCutOff(): boolean {
    if (!state.isPaused()) return false;
    const [last] = state.events({ categories: ['decision'], kinds: ['revoked_all', 'unpaused'], limit: 1 });
    return last?.kind === 'revoked_all';
  }

  function requireAdmitted(): void {
    if (!isCutOff()) return;
    const hint = 'Carry on without these tools. Only the person lifts it, with "bridgedeck unpause".';
    throw new Refusal('PAUSED', 'The person has revoked all access to the relay.', hint);
  }

  return {
    authenticate: (token: string) => issued.get(token)?.caller,

    /** The project is looked up in between two checks, as doing so may make it, and takes a while. */
    async issue(agent: string, findProject: () => Promise<{ id: string }>): Promise<string> {
      requireAdmitted();
      const { id: project } = await findProject();
      requireAdmitted();
      const [known] =
        issued.entries().find(([, { caller }]) => caller.actor === agent && caller.project === project) ?? [];
      if (known) return known;
      const [token, revocation] = [newToken(), new AbortController()];
      setMaxListeners(0, revocation.signal);
      const access = { scopes: ['report' as const], profiles: [], project, revoked: revocation.signal };
      issued.set(token, { revocation, caller: { ...access, kind: 'token', actor: agent, name: agent } });
      return token;
    },

    revokeAll(): void {
      for (const { revocation } of issued.values()) revocation.abort();
      issued.clear();
    },
  };
}
