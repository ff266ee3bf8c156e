import { MessageCircleQuestionMark } from 'lucide-preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Overview } from '../../../shared/api.ts';
import { inboxOf } from '../../../shared/sessions/inbox.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { deckHref } from '../../../shared/ui/console-links.ts';
import { Notice } from '../../../shared/ui/notice.tsx';
import { PasskeyOffer } from '../access/passkey-offer.tsx';
import { GrantList } from '../limits/grant-list.tsx';
import { RequestCard, UrgentCard } from './cards.tsx';
import { GroupCard } from './group-card.tsx';
import { SessionTable } from './session-table.tsx';
import './sessions.css';
import { FirstRun, SourceHints } from './sources.tsx';

const CARDS_PER_PAGE = 20;

/** A session that changes place is moved or rebuilt, which drops the focus. This puts it back, by id. */
function useKeptFocus(): void {
  const focused = document.activeElement;
  useLayoutEffect(() => {
    if (!(focused instanceof HTMLElement) || document.activeElement !== document.body) return;
    (focused.isConnected ? focused : document.getElementById(focused.id))?.focus({ preventScroll: true });
  });
}

function headline(count: number): string {
  if (count === 0) return 'Nothing needs you';
  return count === 1 ? '1 thing needs you' : `${count} things need you`;
}

export function SessionsPage({ overview, decisions }: { overview: Overview; decisions: number }) {
  const [limit, setLimit] = useState(CARDS_PER_PAGE);
  useKeptFocus();
  const { groups, urgent, requests, calm, count } = inboxOf(overview);
  const total = overview.sessions.length;
  const leading = requests[0] ?? groups[0]?.action ?? urgent.find(({ proposal }) => proposal)?.proposal;
  const running = overview.sessions.filter(({ status }) => status === 'running').length;

  return (
    <div class="page">
      <header class="page-head">
        <div>
          <h1>{total || count || decisions ? headline(count + decisions) : 'No sessions yet'}</h1>
          <p class="muted">
            {total
              ? `Watching ${total} ${total === 1 ? 'session' : 'sessions'}, ${running} running.`
              : 'Start a coding agent and it appears here. This is where the relay looked.'}
          </p>
        </div>
      </header>
      {count > 0 && (
        <section class="stack" aria-label="Needs you">
          {requests.map((action) => (
            <RequestCard key={action.id} action={action} overview={overview} leading={action === leading} />
          ))}
          {groups.map((group) => (
            <GroupCard key={group.action.id} {...group} overview={overview} leading={group.action === leading} />
          ))}
          {urgent.slice(0, limit).map((item) => (
            <UrgentCard key={item.session.key} {...item} overview={overview} leading={item.proposal === leading} />
          ))}
          {urgent.length > limit && (
            <Button onPress={() => setLimit(limit + CARDS_PER_PAGE)}>Show more ({urgent.length - limit})</Button>
          )}
        </section>
      )}
      {decisions > 0 && (
        <Notice tone="warning" icon={MessageCircleQuestionMark}>
          <p>
            <strong>
              {decisions === 1 ? 'An agent waits for your decision.' : `${decisions} decisions wait for you.`}
            </strong>{' '}
            <a href={deckHref('decisions')}>Answer on the deck</a>
          </p>
        </Notice>
      )}
      <PasskeyOffer overview={overview} />
      <GrantList overview={overview} />
      <SessionTable entries={calm} title={urgent.length || groups.length ? 'Other sessions' : 'Sessions'} />
      {total ? <SourceHints sources={overview.sources} /> : <FirstRun sources={overview.sources} />}
    </div>
  );
}
