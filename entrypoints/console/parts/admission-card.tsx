import { useEffect, useRef, useState } from 'preact/hooks';
import type { Overview } from '../../../shared/api.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { ProblemNotice } from '../../../shared/ui/notice.tsx';
import { attempt } from '../../../shared/ui/toast.tsx';
import type { AdmissionState } from '../relay/admission.ts';
import { bridge } from '../relay/bridge.ts';
import { RequestCard } from '../sessions/cards.tsx';

interface Props {
  admission: AdmissionState;
  overview: Overview;
  /** The profiles that the request runs on. With them, the card offers a grant for the rest of the day. */
  profiles?: string[];
}

function Waiting({ admission, overview, profiles = [] }: Props) {
  const [grants, setGrants] = useState<string[]>([]);
  const element = useRef<HTMLElement>(null);
  const shown = overview.actions.filter(({ id }) => id === admission.action_id || grants.includes(id));
  useEffect(() => {
    element.current?.scrollIntoView({ block: 'nearest' });
  }, [shown.length]);

  async function askForGrants() {
    const asked = await Promise.all([...new Set(profiles)].map((profile) => bridge.askForGrant(profile)));
    setGrants(asked.map(({ action_id }) => action_id));
  }

  return (
    <section ref={element} class="stack admission" aria-label="Waiting for approval">
      {shown.map((action) => (
        <RequestCard key={action.id} action={action} overview={overview} leading={action.id === admission.action_id} />
      ))}
      {profiles.length > 0 && !grants.length && (
        <div class="row wrap">
          <Button onPress={() => attempt(askForGrants())}>Don't ask again today</Button>
          <span class="faint">For this tab's later requests. That takes an approval too.</span>
        </div>
      )}
    </section>
  );
}

/** The approval that a request waits for, or why the request came to nothing. */
export function AdmissionCard(props: Props) {
  const { problem, action_id } = props.admission;
  if (problem) return <ProblemNotice problem={problem} />;
  return action_id ? <Waiting key={action_id} {...props} /> : null;
}
