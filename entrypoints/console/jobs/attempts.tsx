import type { Overview } from '../../../shared/api.ts';
import type { AttemptView } from '../../../shared/jobs/api.ts';
import { PERSON } from '../../../shared/jobs/privacy.ts';
import { visible } from '../../../shared/text.ts';
import { duration } from '../../../shared/time.ts';
import { sessionHref } from '../../../shared/ui/console-links.ts';
import { agentName, tokenCount } from '../../../shared/ui/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Facts, literal } from '../parts/facts.tsx';
import { Panel } from '../parts/panel.tsx';
import { JobBadge } from './job-look.tsx';
import type { JobProps } from './job-pane.tsx';

interface Props {
  attempt: AttemptView;
  previous: AttemptView | undefined;
  overview: Overview;
}

function Continuity({ attempt: { session_id, job_id }, previous, overview }: Props) {
  if (!session_id) return null;
  const session = overview.sessions.find((known) => known.id === session_id && known.job_id === job_id);
  return (
    <p class="muted">
      {previous?.session_id === session_id ? 'Continues session' : 'New session'}{' '}
      {session ? <a href={sessionHref(session.key)}>{literal(session_id)}</a> : literal(session_id)}
    </p>
  );
}

function Row(props: Props) {
  const { number, worker, model, started_at, ended_at, usage, error, children } = props.attempt;
  const details = [
    agentName(props.overview.sources, worker),
    model && visible(model),
    ended_at && duration(Date.parse(ended_at) - Date.parse(started_at)),
    usage && `${tokenCount(usage.output_tokens)} tokens out`,
  ];
  return (
    <li class="attempt">
      <div class="row wrap">
        <strong>Attempt {number}</strong>
        <JobBadge job={props.attempt} />
        <span class="muted">{details.filter(Boolean).join(' · ')}</span>
        <RelativeTime at={started_at} />
      </div>
      <Continuity {...props} />
      {error && <p class="muted">{visible(error.message)}</p>}
      {children.map((task) => (
        <p key={task.id} class="row">
          <JobBadge job={task} />
          <span class="truncate">Child task: {visible(task.description)}</span>
        </p>
      ))}
    </li>
  );
}

export function Attempts({ attempts, job, overview }: JobProps & { attempts: AttemptView[] }) {
  const facts = {
    Job: literal(job.id),
    'Sent by': job.client === PERSON ? 'You' : visible(job.client),
    Directory: job.mode === 'agent' && literal(job.directory),
    Worktree: job.worktree && literal(job.worktree),
    'Workflow step': job.step && literal(`${job.step.step_id} of ${job.step.run_id}`),
  };
  return (
    <>
      <Panel title="Attempts">
        {attempts.length ? (
          <ol class="rows">
            {attempts.map((attempt, place) => (
              <Row key={attempt.number} attempt={attempt} previous={attempts[place - 1]} overview={overview} />
            ))}
          </ol>
        ) : (
          <p class="muted">None has started.</p>
        )}
      </Panel>
      <Panel title="Details">
        <Facts of={facts} />
      </Panel>
    </>
  );
}
