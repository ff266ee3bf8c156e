import { Clock } from 'lucide-preact';
import type { SessionView } from '../../../shared/sessions/view.ts';
import { visible } from '../../../shared/text.ts';
import { stopReason } from '../../../shared/ui/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';

/** Why a session has stopped, in our words and the agent's, with a countdown only where the reset time is known. */
export function StopReason({ session }: { session: SessionView }) {
  return (
    <div class="stop-reason">
      <p class="row wrap">
        <strong>{stopReason(session)}</strong>
        {session.resets_at && (
          <span class="countdown">
            <Clock />
            Reset <RelativeTime at={session.resets_at} />
          </span>
        )}
      </p>
      {session.detail && <p class="muted">{visible(session.detail)}</p>}
    </div>
  );
}
