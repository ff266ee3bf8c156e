import type { Field } from '../../../shared/approvals/action.ts';
import type { Continuation, Handoff } from '../../../shared/handoffs/handoff.ts';
import type { Offer } from '../../../shared/handoffs/routes.ts';
import type { Session } from '../../../shared/sessions/session.ts';
import type { Start, Unfenced } from '../adapter.ts';
import type { Catalog } from './catalog.ts';
import { notesOf, SOURCE } from './notes.ts';
import { CAUTIOUS, describePolicy, flagsFor, type Policy, setting } from './permissions.ts';

export function launchWith(policy: Policy, ...more: Field[]): Continuation {
  const described = describePolicy(policy);
  return {
    kind: 'launch',
    permission_mode: described,
    restrictions: flagsFor(policy),
    fields: [{ label: 'Permissions', value: described }, ...more],
  };
}

const IN_PLACE: Field = {
  label: 'Where',
  value:
    "In the open Codex session, or in a new terminal once that has closed. For a minute after you quit, Codex's background server does the work",
};

/** Only a thread that rests in the shared daemon, and whose history can stay as it is, switches where it is. */
export function continuationOf(session: Session, target: Offer): Continuation {
  const { policy, daemon_pid } = notesOf(session);
  const staysAsItIs = !target.needs_rewrite && session.block?.reason !== 'context_overflow';
  const canPin = session.pid !== null && session.pid === daemon_pid && isResting(session) && staysAsItIs;
  return canPin ? { ...launchWith(policy, IN_PLACE), kind: 'pin', or_launch: true } : launchWith(policy);
}

/** Unlike Claude Code, it does not go back to work by itself at a reset. */
function isResting({ status }: Session): boolean {
  return status === 'blocked' || status === 'idle' || status === 'handed_off';
}

/** Trust lets a folder's own settings run code, so it is the person's to give. */
export const FOLDER_TRUST: Field = {
  label: 'First run',
  value: 'In a folder that is new to it, Codex asks whether you trust it before it starts',
};

/** Codex loads hooks as a session starts and skips those not trusted, so only a call from the process is proof. */
export function unfencedProcess(session: Session, connect: string): Unfenced | null {
  const { pid } = session;
  if (pid === null || notesOf(session).hooked_pid === pid) return null;
  const unsafe = !isResting(session);
  const risk = unsafe ? 'first: it is still at work, and' : 'so that two agents do not edit one tree:';
  return {
    unsafe,
    notice: `Exit the old Codex session ${risk} it cannot be fenced without hooks. "${connect}" adds them.`,
  };
}

/** Where the policy has changed since the approval, it gets what is safe under both. */
function ownFlags(session: Session, { restrictions }: Continuation): string[] {
  const current = flagsFor(notesOf(session).policy);
  return current.join() === restrictions.join() ? restrictions : flagsFor(CAUTIOUS);
}

export function startOf(session: Session, handoff: Handoff, catalog: Catalog, home: string): Start {
  const { continuation, plan, target } = handoff;
  const { transfer } = continuation;
  const isOwn = session.source === SOURCE;
  const id = transfer?.session_id ?? session.id;
  const cwd = handoff.workdir ?? home;
  // A thread has one writer. Codex chooses a fork's id, so the plan's stands in until the fork is seen.
  const forkId = transfer || session.pid === null ? undefined : plan?.fork_id;
  const upgrade = catalog.models.find(({ slug }) => slug === target)?.upgrade?.model;
  return {
    argv: [
      ['codex', forkId ? 'fork' : 'resume', '--model', target, '--cd', cwd],
      // Any -c also keeps it out of the shared daemon, whose environment is some other terminal's.
      setting('model_provider', isOwn ? notesOf(session).provider : catalog.provider),
      isOwn ? ownFlags(session, continuation) : continuation.restrictions,
      // Otherwise a dialog that offers the newer model holds the prompt back.
      upgrade ? ['-c', `notice.model_migrations={${JSON.stringify(target)}=${JSON.stringify(upgrade)}}`] : [],
      ['--', id, handoff.instructions],
    ].flat(),
    cwd,
    session_id: forkId ?? id,
    // A stray key in the new terminal must not outrank the plan that the person approved.
    env: { CODEX_HOME: home, ...(catalog.billing === 'flat' && { CODEX_API_KEY: null }) },
  };
}
