import type { SessionDetail } from '../../../shared/api.ts';
import type { JournalEvent } from '../../../shared/events.ts';
import type { Route } from '../../../shared/handoffs/routes.ts';
import { FAILURE_WORDS, sessionName } from '../../../shared/sessions/session.ts';
import { visible } from '../../../shared/text.ts';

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

function handoffLines({ handoff }: SessionDetail): string[] {
  if (!handoff) return [];
  return facts({
    Status: `${handoff.status}, revision ${handoff.revision}`,
    From: handoff.from && literal(handoff.from),
    To: literal(handoff.target),
    'Proposed by': literal(handoff.proposed_by),
    Reason: handoff.reason && literal(handoff.reason),
    Note: handoff.note && literal(handoff.note),
    Outcome: handoff.outcome && literal(handoff.outcome),
  });
}

function routeLine(route: Route): string {
  const until = route.cooldown_estimated ? 'with no known reset time' : `until ${route.cooldown_until}`;
  const traits = [
    route.is_active && 'active',
    route.status === 'ready' ? 'ready' : `cooling down ${until}`,
    `billing ${route.billing}`,
    route.fits_session_context === false && 'too small for the conversation',
  ];
  return `- ${literal(route.id)}: ${traits.filter(Boolean).join(', ')}`;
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
    ...section('Routes', detail.routes.map(routeLine)),
    ...section('Decisions', decisions.map(eventLine)),
    ...section('Latest events', events.map(eventLine)),
  ];
  return `${blocks.join('\n\n')}\n`;
}
