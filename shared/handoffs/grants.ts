import * as z from 'zod';
import { type Action, approve, approvedActions, decision, newAction, propose } from '../approvals/action.ts';
import { isWithin } from '../directories.ts';
import { Refusal } from '../refusal.ts';
import { isClaim } from '../sessions/session.ts';
import { type Call, type Changes, merge, type Outcome, type State } from '../state.ts';
import { after, clockTime, DAY, iso, MINUTE } from '../time.ts';
import type { Case } from './handoff.ts';
import { routesOf, usableRoutes } from './routes.ts';

export const GRANT = 'grant';
const LONGEST_GRANT = 7 * DAY;

/** Standing consent to continue blocked sessions while the person is away. */
export const grantSchema = z.strictObject({
  /** The agent to continue on. */
  agent: z.string().min(1).max(64),
  after_minutes: z.number().min(0).max(1440),
  until: z.iso.datetime({ offset: true }).transform((time) => iso(Date.parse(time))),
  /** Only sessions in or below it. */
  directory: z.string().min(1).max(4096).optional(),
});

export type Grant = z.infer<typeof grantSchema>;

export function proposeGrant(grant: Grant, announce: boolean, call: Call): Outcome<string> {
  const { agent, after_minutes, until, directory } = grant;
  if (until <= call.now || until > after(call.now, LONGEST_GRANT)) {
    throw new Refusal('INVALID_INPUT', 'until: A grant must end within the next 7 days.', 'Choose another end.');
  }
  const fields = [
    { label: 'When', value: `The relay's own proposal for a blocked session is unanswered for ${after_minutes} min` },
    { label: 'Then', value: `Continue on ${agent} without asking, on flat-rate routes only, and notify you` },
    { label: 'Where', value: directory ?? 'Any directory' },
    { label: 'Until', value: clockTime(until) },
  ];
  const id = `a-${call.uuid().slice(0, 8)}`;
  const terms = { tier: 1, title: `While you are away, continue on ${agent}`, fields, payload: grant } as const;
  const action = newAction({ ...terms, id, kind: GRANT, session_key: null, announce, expires_at: until }, call);
  return { value: id, changes: propose(action, call) };
}

export function activeGrants(state: State, now: string): (Grant & { action: Action })[] {
  return approvedActions(state, GRANT, now).map((action) => ({ ...grantSchema.parse(action.payload), action }));
}

/** Any text or choice that came from a page or an agent needs the person. */
function isRelaysOwn({ action, handoff, session }: Case): boolean {
  const untouched = action.proposer === 'relay' && action.revision === 1 && action.announce;
  return untouched && handoff.block_since !== null && session.status === 'blocked' && !isClaim(session);
}

/** The route that the grant would continue a pending handoff's session on, if it covers that. */
export function grantedTarget(state: State, grant: Grant, subject: Case, now: string): string | undefined {
  const { action, session, handoff } = subject;
  if (!isRelaysOwn(subject) || after(action.created_at, grant.after_minutes * MINUTE) > now) return undefined;
  if (grant.directory && !isWithin(session.workdir, grant.directory)) return undefined;
  const allowed = usableRoutes(routesOf(state, session, now)).filter(
    (route) => route.source === grant.agent && route.billing === 'flat',
  );
  // Only another account is a way round an account's limit.
  if (session.block?.reach === 'account' && grant.agent === session.source) return undefined;
  return (allowed.find(({ id }) => id === handoff.target) ?? allowed[0])?.id;
}

export function approveByGrant(grant: Action, action: Action, call: Call): Changes {
  if (action.tier !== 1) throw new Refusal('PASSKEY_REQUIRED', 'No grant covers tier 2.', 'Approve it yourself.');
  const use = decision(action, call, 'grant_used', action.title, { grant_id: grant.id });
  return merge({ events: [use] }, approve(action, `grant ${grant.id}`, call));
}
