import { Ban, Check, CircleX, Hourglass, Loader, type LucideIcon } from 'lucide-preact';
import type { Overview } from '../../../shared/api.ts';
import type { JournalEvent } from '../../../shared/events.ts';
import { visible } from '../../../shared/text.ts';
import { Badge, type Tone } from '../../../shared/ui/badge.tsx';
import { relay } from '../relay/client.ts';
import { useLive } from '../relay/live.ts';
import { RequestCard } from '../sessions/cards.tsx';

type Look = [word: string, tone: Tone, icon: LucideIcon];

const FAILED: Look = ['Failed', 'danger', CircleX];
const LOOKS: Record<string, Look> = {
  approved: ['Approved', 'good', Check],
  rejected: ['Rejected', 'neutral', Ban],
  expired: ['Expired', 'neutral', Hourglass],
  deck_action_started: ['Running', 'info', Loader],
  deck_action_finished: ['Succeeded', 'good', Check],
};
const KINDS = Object.keys(LOOKS);

/** What has become of the latest actions, oldest first. */
export function useActionEvents(): JournalEvent[] {
  const { data } = useLive(
    () => relay.journal({ category: 'decision', kinds: KINDS, limit: 200 }),
    ({ category, kind }) => category === 'decision' && KINDS.includes(kind),
  );
  return data.value ?? [];
}

interface Props {
  id: string;
  events: JournalEvent[];
  overview: Overview;
}

/** An action's approval card while it waits, and then what came of it. */
export function ActionStanding({ id, events, overview }: Props) {
  const pending = overview.actions.find((action) => action.id === id);
  if (pending) return <RequestCard action={pending} overview={overview} leading={false} />;

  const own = events.filter(({ data }) => data?.action_id === id);
  const latest = own.at(-1);
  const look = latest?.data?.ok === false ? FAILED : LOOKS[latest?.kind ?? ''];
  if (!latest || !look) return null;
  const [word, tone, icon] = look;
  const output = String(latest.data?.output ?? '');
  return (
    <article class="card outcome">
      <p>
        <Badge tone={tone} icon={icon}>
          {word}
        </Badge>
        {visible((look === FAILED ? latest : (own[0] ?? latest)).summary)}
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard scrolls only what it can focus. */}
      {output && <pre tabIndex={0}>{visible(output)}</pre>}
    </article>
  );
}
