import type { Overview } from '../../../shared/api.ts';
import { Notice } from '../../../shared/ui/notice.tsx';
import { RequestCard } from '../sessions/cards.tsx';
import { GrantForm } from './grant-form.tsx';
import { GrantList } from './grant-list.tsx';
import { Headroom } from './headroom.tsx';
import './limits.css';

function Away({ overview }: { overview: Overview }) {
  const proposed = overview.actions.filter(({ kind }) => kind === 'grant');
  const [agent, ...others] = overview.sources.filter(({ program }) => program);
  return (
    <section class="stack" aria-label="Away from the desk">
      <header>
        <h2>Away from the desk</h2>
        <p class="muted">
          A grant lets the relay continue a blocked session when you do not answer, on flat-rate routes only. Each use
          is notified and recorded. {!overview.grants.length && !overview.tab_grants.length && 'None is in force.'}
        </p>
      </header>
      <GrantList overview={overview} />
      {proposed.map((action, place) => (
        <RequestCard key={action.id} action={action} overview={overview} leading={place === 0} />
      ))}
      {agent ? (
        <GrantForm agents={[agent, ...others]} />
      ) : (
        <Notice>
          <p>A grant needs an agent that the relay can start, and none is on its PATH.</p>
        </Notice>
      )}
    </section>
  );
}

export function LimitsPage({ overview }: { overview: Overview }) {
  return (
    <div class="page">
      <header class="page-head">
        <div>
          <h1>Limits</h1>
          <p class="muted">
            How close each plan is to its limit, and what happens if it gets there while you are away.
          </p>
        </div>
      </header>
      <Headroom overview={overview} />
      <Away overview={overview} />
    </div>
  );
}
