import { CirclePause } from 'lucide-preact';
import { Button } from '../../../shared/ui/button.tsx';
import { ACCESS_HREF } from '../../../shared/ui/console-links.ts';
import { attempt } from '../../../shared/ui/toast.tsx';
import { relay } from '../relay/client.ts';
import { onwardTo } from '../route.ts';

async function askToLift() {
  const onward = onwardTo(ACCESS_HREF);
  if (await attempt(relay.unpause())) onward();
}

export function PausedBanner() {
  return (
    <div class="paused-banner" data-tone="danger" role="status">
      <CirclePause />
      <p>
        <strong>Paused.</strong> The relay starts no job and executes no handoff.
      </p>
      <Button onPress={askToLift}>Lift the pause</Button>
    </div>
  );
}
