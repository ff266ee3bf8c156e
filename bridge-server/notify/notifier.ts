import { setTimeout as sleep } from 'node:timers/promises';
import { advise } from '../../shared/handoffs/advice.ts';
import { openCase } from '../../shared/handoffs/handoff.ts';
import { FAILURE_WORDS, isClaim, type Session, sessionName } from '../../shared/sessions/session.ts';
import { viewSession } from '../../shared/sessions/view.ts';
import type { State } from '../../shared/state.ts';
import { label } from '../../shared/text.ts';
import { iso, MINUTE, relative, SECOND } from '../../shared/time.ts';
import { rateLimit } from '../setup/timers.ts';
import type { Notice } from './notice.ts';

/** Someone at the keyboard answers a prompt sooner, and needs no notification. */
const WAIT_BEFORE_TELLING = 3 * SECOND;
const CLAIM_NOTICES_PER_MINUTE = 20;

export type Channel = (notice: Notice, signal: AbortSignal) => Promise<void>;

interface Options {
  state: State;
  channels: Channel[];
  url: string;
  signal: AbortSignal;
  warn(error: unknown): void;
}

export function createNotifier({ state, channels, url, signal, warn }: Options) {
  // Anyone on the machine can make a claim, so claims alone are rationed.
  const mayTellOfClaim = rateLimit(CLAIM_NOTICES_PER_MINUTE, MINUTE);

  function send(kind: Notice['kind'], session: Session, headline: string, lines: (string | null | undefined)[]): void {
    if (session.rehearsal || (isClaim(session) && !mayTellOfClaim())) return;
    const notice: Notice = {
      kind,
      title: `${label(sessionName(session), 60)} ${headline}${isClaim(session) ? ' (unverified)' : ''}`,
      body: lines.filter(Boolean).join('\n'),
      link: `${url}/app/`,
      // The task is the person's own prompt, and a webhook may be public.
      session: { ...viewSession(session, state.offers(session)), task: null },
    };
    for (const channel of channels) channel(notice, signal).catch((error) => signal.aborted || warn(error));
  }

  return {
    /** `session` is as it was when it blocked. */
    blocked(session: Session): void {
      const { block } = session;
      if (!block) return;
      const now = Date.now();
      const proposed = openCase(state, session.key, iso(now))?.handoff.target;
      send('blocked', session, `is blocked: ${FAILURE_WORDS[block.reason]}`, [
        label(block.model ? `${block.model}: ${block.message}` : block.message, 300),
        block.resets_at && Date.parse(block.resets_at) > now ? `Resets ${relative(block.resets_at, now)}.` : null,
        proposed ? `Approve to continue on ${proposed}.` : advise(state, session, iso(now))?.message,
      ]);
    },

    async waiting({ key, status_since }: Session): Promise<void> {
      await sleep(WAIT_BEFORE_TELLING, undefined, { ref: false });
      const session = state.session(key);
      if (session?.status !== 'waiting' || session.status_since !== status_since) return;
      send('waiting', session, 'is waiting for you', [session.detail]);
    },
  };
}
