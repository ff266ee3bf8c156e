import { ChevronLeft, ChevronRight, KeyRound, Undo2 } from 'lucide-preact';
import type { ActionView, Overview } from '../../shared/api.ts';
import { visible } from '../../shared/text.ts';
import { ActionFields } from '../../shared/ui/action-fields.tsx';
import { Badge } from '../../shared/ui/badge.tsx';
import { Button } from '../../shared/ui/button.tsx';
import { MoreBelow } from '../../shared/ui/more-below.tsx';
import { RelativeTime } from '../../shared/ui/relative-time.tsx';
import type { Link } from '../extension/link.ts';
import type { Review } from './review.ts';
import { TargetField } from './target-field.tsx';

function Pager({ review: { place, count, turn } }: { review: Review }) {
  if (count < 2) return null;
  return (
    <nav class="pager row faint" aria-label="Inbox">
      <Button look="quiet" label="Previous" onPress={() => turn(-1)}>
        <ChevronLeft />
      </Button>
      {place + 1} of {count}
      <Button look="quiet" label="Next" onPress={() => turn(1)}>
        <ChevronRight />
      </Button>
    </nav>
  );
}

interface Props {
  link: Link;
  action: ActionView;
  review: Review;
  overview: Overview;
}

/** Shows all that a proof covers. */
export function ActionCard({ link, action, review, overview }: Props) {
  const { id, kind, revision, tier, title, payload, proposer, created_at } = action;
  const handoff = overview.handoffs.find((each) => each.id === id);
  return (
    <article class="card action">
      <header>
        <h2>{visible(title)}</h2>
        <div class="row">
          <Badge tone={tier === 2 ? 'danger' : 'neutral'} icon={tier === 2 ? KeyRound : Undo2}>
            Tier {tier}
          </Badge>
          <span class="faint">
            By {visible(proposer)}, <RelativeTime at={created_at} />
          </span>
          <Pager review={review} />
        </div>
        {handoff && <TargetField link={link} handoff={handoff} review={review} sources={overview.sources} />}
      </header>
      <div class="card-body">
        <MoreBelow>
          <ActionFields action={action} />
        </MoreBelow>
        <details>
          <summary class="faint">
            Exact payload of {kind} {id}, revision {revision}
          </summary>
          <pre>{visible(JSON.stringify(payload, null, 2))}</pre>
        </details>
      </div>
    </article>
  );
}
