import type { Continuation, Handoff } from '../../../shared/handoffs/handoff.ts';
import { Refusal } from '../../../shared/refusal.ts';
import type { Session } from '../../../shared/sessions/session.ts';
import type { Start } from '../adapter.ts';
import { airlockNotes } from './notes.ts';
import { routeName } from './routes.ts';

const REFUSED_FLAG = /^--(?:settings|safe-mode|bare|agents?|plugin-dir|plugin-url)(?==|$)/;

export function canPin(session: Session): boolean {
  const { router } = airlockNotes(session);
  return Boolean(router?.live && router.can_pin);
}

export function pinning(target: string): Continuation {
  const value = `Its router sends all further requests to ${target}. Nothing restarts: if the session has stopped, send it a message`;
  return { kind: 'pin', silent: true, permission_mode: null, restrictions: [], fields: [{ label: 'Airlock', value }] };
}

function requireName(model: string): string {
  const name = routeName(model);
  if (name) return name;
  throw new Refusal('UNKNOWN_ROUTE', `Airlock has no route name for ${model}.`, 'Choose one that get_routes lists.');
}

/** Leaving a restriction out would widen what the agent may do. */
function requireAccepted(flags: string[]): void {
  const refused = flags.map((flag) => REFUSED_FLAG.exec(flag)?.[0]).find(Boolean);
  if (!refused) return;
  const message = `The session runs with ${refused}, which Airlock refuses.`;
  throw new Refusal('NOT_LAUNCHABLE', message, 'Resume it yourself, with the restrictions that you want.');
}

/** The routes whose failover chain a relaunch changes, if it changes one. */
function chainChange(from: string | null, target: string): [from: string, target: string] | undefined {
  const [fromName, targetName] = [routeName(from), requireName(target)];
  return fromName && fromName !== targetName ? [fromName, targetName] : undefined;
}

/** `plain` is how Claude Code alone would be resumed. */
export function relaunching(session: Session, target: string, plain: Continuation): Continuation {
  if (!session.native.config_folder) {
    const message = "This router cannot be pinned, and its session's Claude Code conversation was not found.";
    throw new Refusal('NOT_LAUNCHABLE', message, "Start the relay with --workdir set to the session's directory.");
  }
  requireAccepted(plain.restrictions);
  const fields = [...plain.fields, { label: 'Airlock', value: `Resumes with: airlock hybrid ${requireName(target)}` }];
  const change = chainChange(session.active_model, target);
  if (change) {
    const value = `Airlock's global failover, for all later sessions: ${change[0]} hands off to ${change[1]} first, then to its present chain`;
    fields.push({ label: 'Also changes', value });
  }
  return { ...plain, fields };
}

export async function execute(session: Session, { continuation, from, target }: Handoff): Promise<void> {
  const { router } = airlockNotes(session);
  if (continuation.kind === 'pin') {
    if (!router) throw new Error('The conversation no longer runs through that router. Propose the handoff again.');
    return (await import('./pin.ts')).pin(router, target);
  }
  const change = chainChange(from, target);
  if (change) await (await import('./failover.ts')).putFirst(...change, router?.profile);
}

/** Turns the command that would resume plain Claude Code into Airlock's. */
export function throughAirlock(plain: Start, { target }: Handoff): Start {
  const end = plain.argv.indexOf('--');
  const flags = plain.argv.slice(1, end);
  // The route names the model.
  const [, resumed = '', ...others] = flags.toSpliced(flags.indexOf('--model'), 2);
  requireAccepted(others);
  return {
    ...plain,
    // Airlock appends flags of its own, so there can be no `--`. Here, no flag that takes a list can swallow the prompt.
    argv: ['airlock', 'hybrid', requireName(target), '--resume', resumed, ...plain.argv.slice(end + 1), ...others],
    // Airlock refuses to start with either.
    env: { ...plain.env, ANTHROPIC_API_KEY: null, ANTHROPIC_AUTH_TOKEN: null },
  };
}
