import { useSignal } from '@preact/signals';
import { CircleCheck, CirclePause } from 'lucide-preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { type ConnectionState, follow } from '../../shared/client/follow.ts';
import { createResource } from '../../shared/client/resource.ts';
import { visible } from '../../shared/text.ts';
import { Button } from '../../shared/ui/button.tsx';
import { Notice } from '../../shared/ui/notice.tsx';
import { type Link, relayOf } from '../extension/link.ts';
import { unpair } from '../extension/pairing.ts';
import { useUsableMark } from '../extension/usable.ts';
import { ActionCard } from './action-card.tsx';
import { Decision } from './decision.tsx';
import { PairForm } from './pairing.tsx';
import { useReview } from './review.ts';
import { Headroom, Sessions } from './sessions.tsx';

function useLiveOverview(link: Link) {
  const state = useSignal<ConnectionState>('connecting');
  const overview = useMemo(() => createResource(relayOf(link).overview), []);
  useLayoutEffect(() => {
    const closed = new AbortController();
    follow({ relay: relayOf(link), overview, state, signal: closed.signal });
    return () => closed.abort();
  }, [link]);
  return { overview: overview.data.value, isLost: state.value === 'lost' };
}

export function Paired({ link }: { link: Link }) {
  const { overview, isLost } = useLiveOverview(link);
  const review = useReview(overview?.actions);
  const [outcome, setOutcome] = useState<string>();
  useUsableMark(overview !== undefined);

  if (isLost) {
    const reason = `Still trying port ${link.port}. Start it with bridgedeck, or give the port that it has moved to.`;
    return <PairForm title="The relay does not answer" reason={reason} />;
  }
  if (!overview) return null;
  const { action } = review;
  return (
    <>
      {/* The key takes the scroll back to the top for each new action. */}
      <main key={action?.id}>
        {outcome && (
          <Notice tone="good" icon={CircleCheck}>
            <p>{visible(outcome)}</p>
          </Notice>
        )}
        {overview.paused && (
          <Notice tone="warning" icon={CirclePause}>
            <p>The relay is paused. It starts no job and executes no handoff.</p>
          </Notice>
        )}
        {action && <ActionCard link={link} action={action} review={review} overview={overview} />}
        <Sessions link={link} overview={overview} />
        <Headroom overview={overview} />
        <footer class="paired-with row faint">
          Paired with localhost:{link.port}
          <Button look="quiet" onPress={() => unpair(link)}>
            Unpair
          </Button>
        </footer>
      </main>
      {action && (
        <Decision link={link} action={action} review={review} command={overview.command} onOutcome={setOutcome} />
      )}
    </>
  );
}
