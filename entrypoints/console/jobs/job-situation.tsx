import type { JobDetail } from '../../../shared/jobs/api.ts';
import { promptsOf } from '../../../shared/permissions/prompt.ts';
import { visible } from '../../../shared/text.ts';
import { sessionHref } from '../../../shared/ui/console-links.ts';
import { Notice } from '../../../shared/ui/notice.tsx';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { PermissionPrompt } from '../parts/permission-prompt.tsx';
import { lookOfJob } from './job-look.tsx';
import type { JobProps } from './job-pane.tsx';

function outlook({ status, retryAt, paused_for, verbs, has_images, mode, session_id }: JobDetail, held: boolean) {
  if (retryAt) {
    return (
      <>
        It resumes by itself <RelativeTime at={retryAt} />.
      </>
    );
  }
  if (verbs.includes('resume')) {
    const how = session_id ? 'Resume continues its session.' : 'Resume queues it again.';
    return paused_for === 'needs_you' ? `It will not go on by itself. ${how}` : how;
  }
  if (verbs.includes('retry')) return 'Retry starts afresh, and may repeat what it has done.';
  if (status === 'queued' && held) return 'Dispatch is paused, so it waits.';
  if (status === 'queued' && mode === 'channel') return 'It waits for a connected host to claim it.';
  const hasStopped = !verbs.includes('cancel') && status !== 'succeeded' && status !== 'cancel_requested';
  return has_images && (hasStopped || status === 'paused') && 'A job with images is never repeated. Submit it anew.';
}

/** Why the job is not running, and whatever it waits for the person to answer. */
export function JobSituation({ job, overview }: JobProps) {
  const [word, tone, icon] = lookOfJob(job);
  const next = outlook(job, overview.paused);
  const keys = overview.sessions.filter(({ job_id }) => job_id === job.id).map(({ key }) => key);
  const handoff = overview.handoffs.find(({ session_key }) => keys.includes(session_key));
  return (
    <>
      {(next || job.error) && (
        <Notice tone={tone} icon={icon}>
          <p>
            <strong>{word}.</strong> {next}
          </p>
          {job.error && <p class="muted">{visible(job.error.message)}</p>}
          {handoff && (
            <p>
              <a href={sessionHref(handoff.session_key)}>Open the handoff to {visible(handoff.target)}</a>
            </p>
          )}
        </Notice>
      )}
      {keys
        .flatMap((key) => promptsOf(overview.actions, key))
        .map((action) => (
          <div key={action.id} class="card">
            <PermissionPrompt action={action} overview={overview} />
          </div>
        ))}
    </>
  );
}
