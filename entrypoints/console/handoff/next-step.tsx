import type { HandoffDetail, Overview, SessionDetail } from '../../../shared/api.ts';
import { objection } from '../../../shared/handoffs/routes.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Decision } from '../parts/decision.tsx';
import { attempt } from '../parts/toast.tsx';
import { relay } from '../relay/client.ts';
import { sessionHref } from '../route.ts';
import { ResumeStep } from './resume-step.tsx';
import { canChooseTarget, chooseTarget } from './target.ts';

interface Props {
  detail: SessionDetail;
  handoff: HandoffDetail;
  overview: Overview;
  unsaved: boolean;
}

/** Proposes the relay's advice, or else the last target if that is still possible. */
export function ProposeButton({ detail, label }: { detail: SessionDetail; label: string }) {
  const route = detail.routes.find(({ id }) => id === (detail.advice?.target ?? detail.handoff?.target));
  if (!route || objection(route, false) || !canChooseTarget(detail)) return null;
  return (
    <div class="row">
      <Button onPress={() => chooseTarget(detail, route)}>{label}</Button>
    </div>
  );
}

function ExecuteStep({ handoff, unsaved }: Props) {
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
          <Button look="primary" disabled={unsaved} onPress={() => attempt(relay.execute(id, approval_token))}>
            Continue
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
        {visible(outcome ?? fallback)}{' '}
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
  const { handoff, overview, unsaved } = props;
  switch (handoff.status) {
    case 'pending_approval': {
      const action = { ...handoff, requested: handoff.approval_requested };
      return <Decision action={action} overview={overview} held={unsaved} resumable leading />;
    }
    case 'approved':
      return <ExecuteStep {...props} />;
    case 'executed':
      return <ResumeStep key={handoff.id} handoff={handoff} command={overview.command} />;
    case 'scheduled':
      return <p>It starts by itself at the approved time.</p>;
    case 'launched':
      return (
        <p>
          <strong>The agent has started.</strong> The handoff is verified once {visible(handoff.target)} answers.
        </p>
      );
    default:
      return <Ending {...props} />;
  }
}
