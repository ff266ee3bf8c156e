import { CirclePause, KeyRound } from 'lucide-preact';
import { useState } from 'preact/hooks';
import type { Overview } from '../../../shared/api.ts';
import { isTimeToOfferPasskey } from '../../../shared/approvals/approvers.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { ACCESS_HREF } from '../../../shared/ui/console-links.ts';
import { Notice } from '../../../shared/ui/notice.tsx';
import { attempt } from '../../../shared/ui/toast.tsx';
import { relay } from '../relay/client.ts';
import { go, route } from '../route.ts';

async function askToLift() {
  if (await attempt(relay.unpause())) go(ACCESS_HREF);
}

export function PausedBanner() {
  return (
    <div class="paused-banner" data-tone="danger" role="status">
      <CirclePause />
      <p>
        <strong>Paused.</strong> Everything was revoked, and the relay starts nothing.
      </p>
      <Button onPress={askToLift}>Lift the pause</Button>
    </div>
  );
}

export function PasskeyOffer({ overview }: { overview: Overview }) {
  const [declined, setDeclined] = useState(false);
  if (declined || route.value.view !== 'sessions' || !isTimeToOfferPasskey(overview)) return null;
  return (
    <aside class="passkey-offer">
      <Notice tone="info" icon={KeyRound}>
        <p>
          <strong>Add a passkey before you need it.</strong> A session could move to a route that may be billed per
          token, and only a passkey can approve that.
        </p>
        <div class="row">
          <a class="button plain" href={ACCESS_HREF}>
            Add a passkey
          </a>
          <Button look="quiet" onPress={() => setDeclined(true)}>
            Not now
          </Button>
        </div>
      </Notice>
    </aside>
  );
}
