import type { BridgeStatus, JobView } from './api.ts';
import type { JobMode } from './job.ts';
import type { Verb } from './transitions.ts';

type Caller = BridgeStatus['caller'];

/** A browser agent can use these tokens, so what they ask for is only ever a proposal. */
export const isInBrowser = (caller: Pick<Caller, 'kind'> | null) =>
  caller?.kind === 'console' || caller?.kind === 'extension';

/** A token starts native work only on the profiles that it names. */
export function coversProfile(caller: Caller | null, mode: JobMode, profile: string): boolean {
  return caller?.kind !== 'token' || mode !== 'agent' || caller.profiles.includes(profile);
}

export const maySubmit = (caller: Caller) => caller.scopes.includes(isInBrowser(caller) ? 'control' : 'submit');

export function mayStart(caller: Caller, mode: JobMode, profile: string): boolean {
  return maySubmit(caller) && coversProfile(caller, mode, profile);
}

/** An application may stop its own jobs, but not everyone's. */
export const mayAdminister = ({ kind, scopes }: Caller) => scopes.includes(kind === 'token' ? 'admin' : 'control');

/** Those of a job's verbs that this caller may use. */
export function verbsOpenTo(caller: Caller, { verbs, mode, profile }: JobView): Verb[] {
  const mayStop = caller.scopes.includes('submit') || caller.scopes.includes('control');
  return verbs.filter((verb) => (verb === 'pause' || verb === 'cancel' ? mayStop : mayStart(caller, mode, profile)));
}
