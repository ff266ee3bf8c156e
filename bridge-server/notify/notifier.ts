import { setTimeout as sleep } from 'node:timers/promises';
import { withoutSecrets } from '../../shared/conversation/redact.ts';
import { advise } from '../../shared/handoffs/advice.ts';
import { whyNoProposal } from '../../shared/handoffs/draft.ts';
import { caseOf, openCase, statusOf } from '../../shared/handoffs/handoff.ts';
import { COOLDOWN_WITHOUT_RESET, payerOf } from '../../shared/sessions/cooldown.ts';
import { type Block, FAILURE_WORDS, isClaim, type Session, sessionName } from '../../shared/sessions/session.ts';
import { viewSession } from '../../shared/sessions/view.ts';
import type { State } from '../../shared/state.ts';
import { label, messageOf } from '../../shared/text.ts';
import { after, iso, MINUTE, relative, SECOND } from '../../shared/time.ts';
import { rateLimit } from '../setup/timers.ts';
import type { Notice } from './notice.ts';

/** Someone at the keyboard answers a prompt sooner, and needs no notification. */
const WAIT_BEFORE_TELLING = 3 * SECOND;
/** Sessions that are at work meet an account's limit within moments of each other. */
const WAIT_FOR_OTHERS = 750;
const CLAIM_NOTICES_PER_MINUTE = 20;

export type Channel = (notice: Notice, signal: AbortSignal) => Promise<void>;

interface Options {
  state: State;
  channels: Channel[];
  url: string;
  signal: AbortSignal;
  warn(error: unknown): void;
}

export type Notifier = ReturnType<typeof createNotifier>;

export function createNotifier({ state, channels, url, signal, warn }: Options) {
  // Anyone on the machine can make a claim, so claims alone are rationed.
  const mayTellOfClaim = rateLimit(CLAIM_NOTICES_PER_MINUTE, MINUTE);
  /** For each account, the session whose notification told of its limit. */
  const heralds = new Map<string, { key: string; since: string }>();

  /** Why each channel is failing. The person is told once, until it works again or fails otherwise. */
  const faults = new Map<Channel, string>();

  function deliver({ kind, title, body, session }: Omit<Notice, 'link'>): void {
    // A vendor's error can quote a key, and so can the values given to an action.
    const about = session && { ...session, detail: session.detail && withoutSecrets(session.detail) };
    const notice = {
      kind,
      title: withoutSecrets(title),
      body: withoutSecrets(body),
      session: about,
      link: `${url}/app/`,
    };
    for (const channel of channels) {
      channel(notice, signal).then(
        () => faults.delete(channel),
        (error) => {
          if (!signal.aborted && faults.get(channel) !== messageOf(error)) warn(error);
          faults.set(channel, messageOf(error));
        },
      );
    }
  }

  function send(kind: Notice['kind'], session: Session, headline: string, lines: (string | null | undefined)[]): void {
    if (session.rehearsal || (isClaim(session) && !mayTellOfClaim())) return;
    deliver({
      kind,
      title: `${label(sessionName(session), 60)} ${headline}${isClaim(session) ? ' (unverified)' : ''}`,
      body: lines.filter(Boolean).join('\n'),
      // The task is the person's own prompt, and a webhook may be public.
      session: { ...viewSession(session, state.offers(session)), task: null },
    });
  }

  /** Whether the person has been told of this account's limit, and has not dealt with it yet. */
  function isKnownLimit(session: Session, block: Block): boolean {
    const herald = heralds.get(payerOf(session));
    const first = herald && state.session(herald.key);
    if (!herald || !first?.block || first.key === session.key || first.block.since !== herald.since || first.dismissed)
      return false;
    const now = iso(Date.now());
    const answer = caseOf(state, state.latestHandoff(first.key));
    const isAnswered = answer?.handoff.block_since === herald.since && statusOf(answer, now) !== 'pending_approval';
    const lastsUntil = first.block.resets_at ?? after(first.block.last_failed_at, COOLDOWN_WITHOUT_RESET);
    return first.block.reason === block.reason && !isAnswered && lastsUntil > now;
  }

  function othersUnderLimit(session: Session): number {
    const isAlike = (other: Session) => other.block?.reach === 'account' && payerOf(other) === payerOf(session);
    return state.sessions().filter((other) => other.key !== session.key && other.status === 'blocked' && isAlike(other))
      .length;
  }

  return {
    /** `session` is as it was when it blocked. One limit gives one notification, however many sessions it stops. */
    async blocked(session: Session): Promise<void> {
      const { block } = session;
      if (!block) return;
      let others = 0;
      if (block.reach === 'account' && !session.rehearsal) {
        if (isKnownLimit(session, block)) return;
        heralds.set(payerOf(session), { key: session.key, since: block.since });
        await sleep(WAIT_FOR_OTHERS, undefined, { ref: false });
        others = othersUnderLimit(session);
      }
      const now = Date.now();
      const proposed = openCase(state, session.key, iso(now))?.handoff.target;
      send('blocked', session, `${others ? `and ${others} more are` : 'is'} blocked: ${FAILURE_WORDS[block.reason]}`, [
        label(block.model ? `${block.model}: ${block.message}` : block.message, 300),
        block.resets_at && Date.parse(block.resets_at) > now ? `Resets ${relative(block.resets_at, now)}.` : null,
        proposed
          ? `Approve to continue on ${proposed}.`
          : (whyNoProposal(state, session) ?? advise(state, session, iso(now))?.message),
      ]);
    },

    async waiting({ key, status_since }: Session): Promise<void> {
      await sleep(WAIT_BEFORE_TELLING, undefined, { ref: false });
      const session = state.session(key);
      if (session?.status !== 'waiting' || session.status_since !== status_since) return;
      send('waiting', session, 'is waiting for you', [session.detail]);
    },

    inform: (session: Session, headline: string, body: string) => send('info', session, headline, [body]),
    announce: (title: string, body: string) => deliver({ kind: 'info', title, body, session: null }),
  };
}
