import { SquareTerminal, TriangleAlert } from 'lucide-preact';
import { useState } from 'preact/hooks';
import type { HandoffDetail, ResumeResult } from '../../../shared/api.ts';
import type { JournalEvent } from '../../../shared/events.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { CopyableCommand } from '../../../shared/ui/copy.tsx';
import { Notice } from '../../../shared/ui/notice.tsx';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { attempt } from '../../../shared/ui/toast.tsx';
import { relay } from '../relay/client.ts';

function situation(handoff: HandoffDetail, result: ResumeResult | undefined, handedBack: boolean): string {
  if (handoff.plan === 'pin') return 'Switching the open session. There is nothing to resume.';
  if (handoff.plan === 'requeue') return 'Its job is going back into the queue, which resumes it.';
  if (handoff.plan === 'notify') return 'Waiting for the agent, which fetches its handoff and switches by itself.';
  if (result?.terminal) return `Opened in ${result.terminal}. Waiting for the agent to start.`;
  if (result) return 'No terminal could be opened, so resume it in one of yours.';
  if (handedBack) return 'The relay could not resume it by itself.';
  return handoff.resume_token ? 'Ready to resume.' : 'Waiting for the agent to start.';
}

interface Props {
  handoff: HandoffDetail;
  events: JournalEvent[];
  command: string;
}

export function ResumeStep({ handoff, events, command }: Props) {
  const [result, setResult] = useState<ResumeResult>();
  const { id, resume_token, resume_command, expires_at } = handoff;
  const launches = handoff.plan === 'launch';
  const handedBack = events.findLast(({ kind, at }) => kind === 'resume_needed' && at >= handoff.created_at);
  const notice = handoff.resume_notice ?? result?.notice ?? handedBack?.summary;
  return (
    <>
      <p role="status">
        <strong>{situation(handoff, result, Boolean(handedBack))}</strong>{' '}
        {expires_at && (
          <span class="muted">
            The handoff expires <RelativeTime at={expires_at} />.
          </span>
        )}
      </p>
      {notice && (
        <Notice tone="warning" icon={TriangleAlert}>
          {visible(notice)}
        </Notice>
      )}
      <div class="row wrap">
        {launches && resume_token && (
          <Button look="primary" onPress={() => attempt(relay.resume(id, resume_token).then(setResult))}>
            <SquareTerminal />
            Resume in a new terminal
          </Button>
        )}
        <Button look={launches && resume_token ? 'quiet' : 'plain'} onPress={() => attempt(relay.reject(id))}>
          Cancel handoff
        </Button>
      </div>
      {launches && (
        <div class="field">
          <p>To resume in a terminal of your own</p>
          <CopyableCommand command={`${command} resume ${id}`} />
        </div>
      )}
      {resume_command && (
        <div class="field">
          <p>What that runs</p>
          <CopyableCommand command={resume_command} />
        </div>
      )}
    </>
  );
}
