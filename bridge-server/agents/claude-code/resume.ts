import { join } from 'node:path';
import type { Continuation, Handoff } from '../../../shared/handoffs/handoff.ts';
import type { Session } from '../../../shared/sessions/session.ts';
import type { Start, Unfenced } from '../adapter.ts';
import { hooksAreOn } from '../hook-settings.ts';
import { HOOK_EVENTS } from './hook.ts';
import { notesOf } from './notes.ts';
import { mayDisableHooks, narrowest } from './permissions.ts';

export function continuationOf(session: Session): Continuation {
  const { restrictions } = notesOf(session);
  // Unseen flags may have denied tools, so the new process asks before it uses any that can do harm.
  const mode = narrowest(session.permission_mode, restrictions ? 'auto' : 'default');
  const value = restrictions
    ? [`${mode} mode`, ...restrictions].join(' ')
    : `${mode} mode. The old process's flags were not seen, so any limits that they set do not carry over`;
  return {
    kind: 'launch',
    permission_mode: mode,
    restrictions: restrictions ?? [],
    fields: [{ label: 'Permissions', value }],
  };
}

export function projectSettings({ workdir }: Session): string[] {
  return ['settings.json', 'settings.local.json'].map((name) => join(workdir ?? '', '.claude', name));
}

function canBeFenced(session: Session, configFolder: string): boolean {
  const { restrictions } = notesOf(session);
  const project = projectSettings(session);
  return !mayDisableHooks(restrictions ?? []) && hooksAreOn(join(configFolder, 'settings.json'), HOOK_EVENTS, project);
}

/** It is at work, or will go back to work by itself at the reset. */
function mayActAgain({ status, block }: Session): boolean {
  return status === 'blocked' ? Boolean(block?.resets_at) : status !== 'idle';
}

export function unfencedProcess(session: Session, configFolder: string, connect: string): Unfenced | null {
  if (session.pid === null || canBeFenced(session, configFolder)) return null;
  const unsafe = mayActAgain(session);
  const risk = unsafe ? 'first: it may carry on by itself, and' : 'so that two agents do not edit one tree:';
  const notice = `Exit the old Claude Code (pid ${session.pid}) ${risk} it cannot be fenced without hooks. "${connect}" adds them.`;
  return { notice, unsafe };
}

export interface Places {
  configFolder: string;
  /** The value of CLAUDE_CONFIG_DIR that selects it. Null for the CLI's default. */
  configVariable: string | null;
  /** Who would pay for a session that comes from another agent. */
  usualCredential?: string | null;
}

export function startOf(session: Session, handoff: Handoff, places: Places): Start {
  const { continuation, plan } = handoff;
  const arrives = session.source !== handoff.target_source;
  const {
    transcript,
    credential = places.usualCredential,
    restrictions,
  } = notesOf(arrives ? { ...session, native: {} } : session);
  const id = continuation.transfer?.session_id ?? session.id;
  // Nothing in the CLI stops two processes from appending to one transcript.
  const forkId = session.pid === null || continuation.transfer ? undefined : plan?.fork_id;
  const modes = [continuation.permission_mode, ...(arrives ? [] : [session.permission_mode])];
  return {
    argv: [
      ['claude', '--resume', id.startsWith('-') && transcript ? transcript : id],
      forkId ? ['--fork-session', '--session-id', forkId] : [],
      ['--model', handoff.target],
      ['--permission-mode', narrowest(...modes)],
      [...new Set([...continuation.restrictions, ...(restrictions ?? [])])],
      ['--', handoff.instructions],
    ].flat(),
    cwd: handoff.workdir ?? places.configFolder,
    session_id: forkId ?? id,
    // A stray key in the new terminal would outrank the subscription that the person approved.
    env: {
      CLAUDE_CONFIG_DIR: places.configVariable,
      ...(credential === 'login' && { ANTHROPIC_API_KEY: null, ANTHROPIC_AUTH_TOKEN: null }),
    },
  };
}
