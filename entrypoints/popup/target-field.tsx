import { useEffect, useMemo, useState } from 'preact/hooks';
import type { SourceStatus } from '../../shared/api.ts';
import { createResource } from '../../shared/client/resource.ts';
import { type Choice, optionOf } from '../../shared/handoffs/choice.ts';
import type { HandoffView } from '../../shared/handoffs/handoff.ts';
import { visible } from '../../shared/text.ts';
import { RouteSelect } from '../../shared/ui/route-select.tsx';
import { Select } from '../../shared/ui/select.tsx';
import { attempt } from '../../shared/ui/toast.tsx';
import { type Link, relayOf } from '../extension/link.ts';
import type { Review } from './review.ts';

interface Props {
  link: Link;
  handoff: HandoffView;
  review: Review;
  sources: SourceStatus[];
}

export function TargetField({ link, handoff, review, sources }: Props) {
  const detail = useMemo(() => createResource(() => relayOf(link).session(handoff.session_key)), [handoff.id]);
  useEffect(() => void detail.reload(), [detail, handoff.revision]);
  const [inFlight, setInFlight] = useState<Choice>();

  async function choose(choice: Choice) {
    const { rewrites: _, ...terms } = choice;
    setInFlight(choice);
    const edit = () => attempt(relayOf(link).edit(handoff.id, handoff.revision, terms));
    return review.expecting(edit).finally(() => setInFlight(undefined));
  }

  if (!detail.data.value) {
    // It holds the place, so that nothing moves when the routes arrive.
    return (
      <Select label="Loading targets" value={optionOf(handoff)} onPick={() => {}}>
        <option value={optionOf(handoff)}>{visible(handoff.target)}</option>
      </Select>
    );
  }
  const { session, routes } = detail.data.value;
  return <RouteSelect label="Target" {...{ session, handoff, routes, sources, inFlight }} onChoose={choose} />;
}
