import { coversProfile, isInBrowser } from '../jobs/abilities.ts';
import type { BridgeStatus } from '../jobs/api.ts';
import type { Template } from './template.ts';

type Caller = BridgeStatus['caller'];

/** Whether a caller may read templates, and ask to start or stop a run. */
export const mayUseWorkflows = (caller: Caller) =>
  caller.scopes.includes(isInBrowser(caller) ? 'control' : 'workflows');

/** The first profile that keeps a caller from running a template. */
export function missingProfile(caller: Caller, { steps }: Template): string | undefined {
  return steps.find(({ mode, profile }) => !coversProfile(caller, mode, profile))?.profile;
}
