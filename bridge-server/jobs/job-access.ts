import { isAbsolute } from 'node:path';
import * as z from 'zod';
import type { Scope } from '../../shared/api.ts';
import { coversProfile, isInBrowser } from '../../shared/jobs/abilities.ts';
import type { Job, JobMode } from '../../shared/jobs/job.ts';
import { maySee } from '../../shared/jobs/privacy.ts';
import { Refusal } from '../../shared/refusal.ts';
import { requireAccess } from '../http/guard.ts';
import type { Caller } from '../http/route.ts';
import { noSuchJob, type Queue } from './queue.ts';

/** A browser's request passes, as whatever it would start only becomes a proposal. */
export function requireScopeOrBrowser(caller: Caller | null, scope: Scope): void {
  requireAccess(caller, isInBrowser(caller) ? 'control' : scope, false);
}

export function requireMayStart(caller: Caller | null, mode: JobMode, profile: string): void {
  requireScopeOrBrowser(caller, 'submit');
  requireProfile(caller, mode, profile);
}

export const shellFolder = z.string().max(4096).refine(isAbsolute, 'Expected an absolute path').optional();

/** A token or a grant covers a profile's own directory, and no other. */
export function requireMayChooseFolder(caller: Caller | null, from: string | undefined): void {
  if (from === undefined || caller?.kind === 'owner') return;
  throw new Refusal('FORBIDDEN', 'Only the "bridgedeck" command may send "from".', 'Give the profile a "directory".');
}

/** Native work needs a token that names the profile. */
export function requireProfile(caller: Caller | null, mode: JobMode, profile: string): void {
  if (coversProfile(caller, mode, profile)) return;
  const message = `This token does not name the profile "${profile}", which a native job needs.`;
  throw new Refusal('FORBIDDEN', message, `Create one with --profile ${profile}.`);
}

/** Another client's job is answered like one that does not exist. */
export function ownJob(queue: Queue, caller: Caller | null, id: string): Job {
  const job = queue.find(id);
  if (maySee(caller, job.client)) return job;
  throw noSuchJob(id);
}
