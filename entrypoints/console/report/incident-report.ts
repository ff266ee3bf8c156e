import type { SessionDetail } from '../../../shared/api.ts';
import type { JournalEvent } from '../../../shared/events.ts';
import type { HandoffView } from '../../../shared/handoffs/handoff.ts';
import type { Route } from '../../../shared/handoffs/routes.ts';
import type { Tally } from '../../../shared/handoffs/transfer.ts';
import { FAILURE_WORDS, sessionName } from '../../../shared/sessions/session.ts';
import { visible } from '../../../shared/text.ts';
import { percent } from '../../../shared/ui/format.ts';

/** A code span that `text` cannot close. Inside one, Markdown makes no link, image, HTML or mention. */
function literal(text: string): string {
  const line = visible(text.replace(/\s+/g, ' ')).trim() || '-';
  const longestRun = (line.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = '`'.repeat(longestRun + 1);
  return longestRun ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

function facts(entries: Record<string, string | null>): string[] {
  return Object.entries(entries).flatMap(([name, value]) => (value ? `- **${name}:** ${value}` : []));
}

function section(title: string, lines: string[]): string[] {
  return lines.length ? [`## ${title}`, lines.join('\n')] : [];
}

function sessionLines({ session, advice }: SessionDetail): string[] {
  const { context_tokens: used, context_window: window } = session;
  return facts({
    Status: `${session.status} since ${session.status_since}`,
    Reason: session.blocked_reason && FAILURE_WORDS[session.blocked_reason],
    Message: session.detail && literal(session.detail),
    Reset: session.blocked_reason && (session.resets_at ?? 'not known'),
    Advice: advice && literal(advice.message),
    Task: session.task && literal(session.task),
    Agent: `${literal(session.source)}${session.verified ? '' : ' (unverified)'}`,
    Model: session.active_model && literal(session.active_model),
    Context: used === null ? null : `${used}${window ? ` of ${window}` : ''} tokens`,
    Directory: session.workdir && literal(session.workdir),
    Session: literal(session.id),
    'Continued in': session.continued_in && literal(session.continued_in),
  });
}

/** Only counts: the text that a transfer adds comes from the project's files. */
function transferLines(transfer: HandoffView['transfer'] | undefined): string[] {
  if (!transfer) return [];
  const list = (tallies: Tally[]) =>
    literal(tallies.map(({ what, count }) => `${what}: ${count}`).join(', ') || 'nothing');
  return facts({
    Size: `about ${transfer.tokens} of ${transfer.window} tokens`,
    Returning: transfer.returning ? "to its own earlier history, with the other agent's work added" : null,
    Carried: list(transfer.carried),
    Shortened: list(transfer.shortened),
    Dropped: list(transfer.dropped),
    Redacted: list(transfer.redacted),
  });
}

function handoffLines({ handoff }: SessionDetail): string[] {
  if (!handoff) return [];
  return facts({
    Status: `${handoff.status}, revision ${handoff.revision}`,
    From: handoff.from && literal(handoff.from),
    To: literal(handoff.target),
    Plan: handoff.plan,
    When: handoff.starts_at ? `at the reset, ${handoff.starts_at}` : 'now',
    'Proposed by': literal(handoff.proposed_by),
    Reason: handoff.reason && literal(handoff.reason),
    Note: handoff.note && literal(handoff.note),
    Successor: handoff.successor && literal(handoff.successor),
    Outcome: handoff.outcome && literal(handoff.outcome),
  });
}

function routeLine(route: Route): string {
  const until = route.cooldown_estimated ? 'with no known reset time' : `until ${route.cooldown_until}`;
  const traits = [
    route.is_active && 'active',
    route.status === 'ready' ? 'ready' : `cooling down ${until}`,
    `billing ${route.billing}`,
    route.provider_headroom !== null && `${percent(route.provider_headroom)} of the limit left`,
    route.rewrites && 'rewrites the conversation',
    route.fits_session_context === false && 'too small for the conversation',
  ];
  return `- ${literal(route.id)} on ${literal(route.source)}: ${traits.filter(Boolean).join(', ')}`;
}

function eventLine({ at, kind, actor, summary }: JournalEvent): string {
  return `- ${at} ${literal(kind)} by ${literal(actor)}: ${literal(summary)}`;
}

/** The report is meant to be shared, so it names its fields one by one and never includes a nonce. */
export function incidentReport(detail: SessionDetail, decisions: JournalEvent[], now: string): string {
  const events = detail.events.filter(({ category }) => category !== 'decision');
  const blocks = [
    `# Incident report: ${literal(sessionName(detail.session))}`,
    `Written by Bridgedeck at ${now}.`,
    ...section('Session', sessionLines(detail)),
    ...section('Handoff', handoffLines(detail)),
    ...section('Transfer', transferLines(detail.handoff?.transfer)),
    ...section('Routes', detail.routes.map(routeLine)),
    ...section('Decisions', decisions.map(eventLine)),
    ...section('Latest events', events.map(eventLine)),
  ];
  return `${blocks.join('\n\n')}\n`;
}
