import type { ActionView } from '../api.ts';
import type { NewEvent } from '../events.ts';
import type { Caller } from '../host/route.ts';
import type { State } from '../state.ts';

export const PERSON = 'person';
/** The kind of action by which a browser asks to start work. */
export const REQUEST = 'request';

export function clientOf(caller: Caller | null): string {
  return caller?.kind === 'token' ? caller.actor : PERSON;
}

export function seesAllJobs(caller: Caller | null): boolean {
  return caller !== null && (caller.kind !== 'token' || caller.scopes.includes('admin'));
}

export function maySee(caller: Caller | null, client: unknown): boolean {
  return seesAllJobs(caller) || client === clientOf(caller);
}

/** Whether a caller may know of an event or an action. Those about another client's job are that client's. */
export function isVisible(state: State, caller: Caller | null, about: Pick<NewEvent, 'session_key' | 'data'>): boolean {
  if (caller?.project && (about.data?.project ?? caller.project) !== caller.project) return false;
  if (seesAllJobs(caller)) return true;
  const client = about.data?.client ?? state.session(about.session_key ?? '')?.job?.client;
  if (client !== undefined) return maySee(caller, client);
  // Whatever is not about a session may quote a project, so a token that is bound to one sees only what names it.
  return !caller?.project || about.session_key !== null || about.data?.project === caller.project;
}

export function actionsFor<Shown extends Pick<ActionView, 'client' | 'session_key'>>(
  state: State,
  caller: Caller | null,
  actions: Shown[],
): Shown[] {
  return actions.filter(({ client, session_key }) => isVisible(state, caller, { session_key, data: { client } }));
}

/** The state without other clients' jobs and their sessions. */
export function stateFor(state: State, caller: Caller | null): State {
  if (seesAllJobs(caller) && !caller?.project) return state;
  const isOpen = (session_key: string) => isVisible(state, caller, { session_key });
  return {
    ...state,
    sessions: () => state.sessions().filter(({ key }) => isOpen(key)),
    session: (key) => (isOpen(key) ? state.session(key) : undefined),
    events: (query) => state.events(query).filter((event) => isVisible(state, caller, event)),
  };
}
