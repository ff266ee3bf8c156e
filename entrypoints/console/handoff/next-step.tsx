import type { HandoffDetail, Overview, SessionDetail } from '../../../shared/api.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { sessionHref } from '../../../shared/ui/console-links.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { attempt } from '../../../shared/ui/toast.tsx';
import { Decision } from '../parts/decision.tsx';
import { relay } from '../relay/client.ts';
import { ProposeButton } from './choices.tsx';
import { ResumeStep } from './resume-step.tsx';
import { ScheduledStep } from './scheduled-step.tsx';

interface Props {
  detail: SessionDetail;
  handoff: HandoffDetail;
  overview: Overview;
  /** Holds the next step back while an edit is unsaved or on its way. */
  held: boolean;
}

function ExecuteStep({ handoff, held }: Props) {
  const { id, approval_token, expires_at } = handoff;
  return (
    <>
      <p>
        <strong>Approved.</strong> A browser agent can execute it now, or you can.{' '}
        {expires_at && (
          <span class="muted">
            The approval expires <RelativeTime at={expires_at} />.
          </span>
        )}
      </p>
      <div class="row wrap">
        {approval_token && (
          <Button look="primary" disabled={held} onPress={() => attempt(relay.execute(id, approval_token))}>
            {handoff.when === 'at_reset' ? 'Schedule it' : 'Continue'}
          </Button>
        )}
        <Button look="quiet" shortcut="R" onPress={() => attempt(relay.reject(id))}>
          Reject
        </Button>
      </div>
    </>
  );
}

function Ending({ detail, handoff }: Props) {
  const { status, outcome, successor, target } = handoff;
  const fallback = status === 'verified' ? `The agent answered on ${target}.` : 'This handoff will not run.';
  return (
    <>
      <p>
        {visible(outcome ?? fallback).replace(/(?<![.!?])$/, '.')}{' '}
        {successor && successor !== detail.session.key && (
          <a href={sessionHref(successor)}>Open the session that took over</a>
        )}
      </p>
      <ProposeButton detail={detail} label="Propose again" />
    </>
  );
}

/** What the handoff waits for, and the buttons that move it on. */
export function NextStep(props: Props) {
  const { detail, handoff, overview, held } = props;
  switch (handoff.status) {
    case 'pending_approval': {
      const action = { ...handoff, requested: handoff.approval_requested };
      return <Decision action={action} overview={overview} held={held} resumable leading />;
    }
    case 'approved':
      return <ExecuteStep {...props} />;
    case 'executed':
      return <ResumeStep key={handoff.id} handoff={handoff} events={detail.events} command={overview.command} />;
    case 'scheduled':
      return <ScheduledStep handoff={handoff} />;
    case 'launched':
      return (
        <p>
          {handoff.plan === 'pin' ? (
            <>
              <strong>The open session has been switched,</strong> so there is nothing to resume. Send it a message.
            </>
          ) : (
            <strong>{handoff.plan === 'requeue' ? 'Its job is back in the queue.' : 'The agent has started.'}</strong>
          )}{' '}
          The handoff is verified once {visible(handoff.target)} answers.
        </p>
      );
    default:
      return <Ending {...props} />;
  }
}
