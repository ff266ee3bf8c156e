import { signal } from '@preact/signals';
import { KeyRound } from 'lucide-preact';
import type { Overview } from '../../../shared/api.ts';
import { isTimeToOfferPasskey } from '../../../shared/approvals/approvers.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { ACCESS_HREF } from '../../../shared/ui/console-links.ts';
import { Notice } from '../../../shared/ui/notice.tsx';

const declined = signal(false);

function decline(): void {
  declined.value = true;
}

export function PasskeyOffer({ overview }: { overview: Overview }) {
  if (declined.value || !isTimeToOfferPasskey(overview)) return null;
  return (
    <Notice tone="info" icon={KeyRound}>
      <p>
        <strong>Add a passkey before you need it.</strong> A session could move to a route that may be billed per token,
        and only a passkey can approve that.
      </p>
      <div class="row">
        <a class="button plain" href={ACCESS_HREF}>
          Add a passkey
        </a>
        <Button look="quiet" onPress={decline}>
          Not now
        </Button>
      </div>
    </Notice>
  );
}
