import { useEffect } from 'preact/hooks';
import { mayStart } from '../../../shared/jobs/abilities.ts';
import { IN_PROGRESS, type JobMessage } from '../../../shared/jobs/job.ts';
import { takesFollowUps } from '../../../shared/jobs/transitions.ts';
import { Badge } from '../../../shared/ui/badge.tsx';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { useHostProgress, useJobHistory } from '../relay/job.ts';
import { Attempts } from './attempts.tsx';
import { CompletionMessages, CompletionUsage } from './completion.tsx';
import { FollowUp } from './follow-up.tsx';
import type { JobProps } from './job-pane.tsx';
import { Message } from './message.tsx';

function Said({ message: { role, text, at, queued }, answerer }: { message: JobMessage; answerer: string }) {
  const aside = (
    <>
      {queued && <Badge title="No agent has taken it in yet">Queued</Badge>}
      <RelativeTime at={at} />
    </>
  );
  return (
    <Message from={role === 'user' ? 'Instructions' : answerer} given={role === 'user'} text={text} aside={aside} />
  );
}

function Unfinished({ from, text }: { from: string; text: string | null | undefined }) {
  return <Message from={from} text={text ?? ''} aside={<Badge tone="info">Working</Badge>} />;
}

function HostProgress({ id }: { id: string }) {
  return <Unfinished from="Host" text={useHostProgress(id).data.value} />;
}

export function Conversation(props: JobProps) {
  const { job, caller } = props;
  const history = useJobHistory(job.id);
  // The agent's first words mark its messages as taken in, and no event says so.
  useEffect(() => {
    if (job.partial) history.reload();
  }, [Boolean(job.partial)]);
  const answerer = { agent: 'Agent', inference: 'Answer', channel: 'Host' }[job.mode];
  const isCompletion = job.mode === 'inference';
  return (
    <Loaded from={history}>
      {({ messages, request, attempts }) => (
        <>
          <ol class="stack" aria-label="Messages">
            {isCompletion && <CompletionMessages request={request} result={job.result} />}
            {messages.map((message, place) => (
              <Said key={place} message={message} answerer={answerer} />
            ))}
            {IN_PROGRESS.includes(job.status) &&
              (job.mode === 'channel' ? (
                <HostProgress id={job.id} />
              ) : (
                <Unfinished from={answerer} text={job.partial} />
              ))}
          </ol>
          {isCompletion
            ? job.result && <CompletionUsage answer={job.result} />
            : caller && takesFollowUps(job) && mayStart(caller, job.mode, job.profile) && <FollowUp {...props} />}
          <Attempts attempts={attempts} {...props} />
        </>
      )}
    </Loaded>
  );
}
