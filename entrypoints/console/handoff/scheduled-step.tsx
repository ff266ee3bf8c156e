import type { HandoffView } from '../../../shared/handoffs/handoff.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { attempt } from '../../../shared/ui/toast.tsx';
import { relay } from '../relay/client.ts';

function Timing({ handoff: { starts_at, target } }: { handoff: HandoffView }) {
  if (!starts_at) {
    return (
      <>
        <strong>Queued.</strong> It starts on {visible(target)} in its turn.
      </>
    );
  }
  if (Date.parse(starts_at) <= Date.now()) {
    return (
      <>
        <strong>The limit has reset.</strong> It starts shortly, unless the agent carries on by itself first.
      </>
    );
  }
  return (
    <>
      <strong>
        Starts at the reset, <RelativeTime at={starts_at} />.
      </strong>{' '}
      <span class="muted">Leave the relay running. This tab can be closed.</span>
    </>
  );
}

export function ScheduledStep({ handoff }: { handoff: HandoffView }) {
  return (
    <>
      <p>
        <Timing handoff={handoff} />
      </p>
      <div class="row">
        <Button onPress={() => attempt(relay.reject(handoff.id))}>Cancel handoff</Button>
      </div>
    </>
  );
}
