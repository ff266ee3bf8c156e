import { CircleCheck, TriangleAlert } from 'lucide-preact';
import type { Overview } from '../../../shared/api.ts';
import { mayAdminister } from '../../../shared/jobs/abilities.ts';
import { type BridgeStatus, modelId } from '../../../shared/jobs/api.ts';
import { visible } from '../../../shared/text.ts';
import { Badge } from '../../../shared/ui/badge.tsx';
import { Button } from '../../../shared/ui/button.tsx';
import { JOBS_HREF, SETUP_HREF } from '../../../shared/ui/console-links.ts';
import { CopyableCommand } from '../../../shared/ui/copy.tsx';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { attempt } from '../../../shared/ui/toast.tsx';
import { ProfileBadge, ProfileFacts } from '../jobs/profile-facts.tsx';
import { Facts } from '../parts/facts.tsx';
import { JsonBlock } from '../parts/journal-list.tsx';
import { Panel } from '../parts/panel.tsx';
import { bridge } from '../relay/bridge.ts';
import { RequestCard } from '../sessions/cards.tsx';
import { CheckAgain } from './check-again.tsx';
import { RecentActivity } from './recent-activity.tsx';

interface Props {
  status: BridgeStatus;
  overview: Overview;
  reload(): Promise<void>;
}

function Readiness({ status: { ready, paused, jobs, hosts, profiles, caller }, reload }: Props) {
  const signedIn = profiles.filter(({ signed_in }) => signed_in).length;
  const counts = Object.entries(jobs).map(([status, count]) => `${count} ${status.replace('_', ' ')}`);
  const facts = {
    Logins: (
      <p>
        {signedIn} of {profiles.length} {profiles.length === 1 ? 'profile is' : 'profiles are'} signed in.{' '}
        {!signedIn && <a href={SETUP_HREF}>Set up a provider</a>}
      </p>
    ),
    Dispatch: paused ? 'Paused, so queued jobs wait' : 'On',
    'Active jobs': <p>{counts.length ? <a href={JOBS_HREF}>{counts.join(', ')}</a> : 'None'}</p>,
    Hosts: hosts.length
      ? hosts.map(({ id, name, seen_at }) => (
          <p key={id}>
            {visible(name)}, seen <RelativeTime at={seen_at} />
          </p>
        ))
      : 'None is connected',
  };
  const badge = (
    <Badge tone={ready ? 'good' : 'warning'} icon={ready ? CircleCheck : TriangleAlert}>
      {ready ? 'Ready' : 'Needs attention'}
    </Badge>
  );
  return (
    <Panel title="Readiness" aside={badge}>
      <Facts of={facts} />
      <p class="faint">Ready means that dispatch is on and a CLI is signed in. It does not test any model.</p>
      <div class="row wrap">
        <CheckAgain reload={reload} />
        {mayAdminister(caller) && (
          <Button onPress={() => attempt(paused ? bridge.resumeDispatch() : bridge.pauseDispatch())}>
            {paused ? 'Resume dispatch' : 'Pause dispatch'}
          </Button>
        )}
      </div>
    </Panel>
  );
}

function Endpoint({ status: { base_url, profiles } }: Props) {
  return (
    <Panel title="OpenAI-compatible API">
      <div class="field">
        <p>Base URL</p>
        <CopyableCommand command={base_url} label="Copy the base URL" />
      </div>
      <div class="field">
        <p>Model names</p>
        <p class="row wrap">
          {profiles.map(({ name }) => (
            <Badge key={name}>{modelId(name)}</Badge>
          ))}
        </p>
      </div>
      <p class="faint">Each model is a profile. A client gives a token as its API key.</p>
    </Panel>
  );
}

export function Service(props: Props) {
  const { status, overview } = props;
  const unpause = overview.actions.find(({ kind }) => kind === 'unpause');
  return (
    <>
      {unpause && <RequestCard action={unpause} overview={overview} leading />}
      <div class="panels">
        <Readiness {...props} />
        <Endpoint {...props} />
      </div>
      <div class="panels">
        {status.profiles.map((profile) => (
          <Panel key={profile.name} title={`Profile: ${profile.name}`} aside={<ProfileBadge profile={profile} />}>
            <ProfileFacts profile={profile} sources={overview.sources} />
          </Panel>
        ))}
      </div>
      <RecentActivity />
      <details class="fold">
        <summary>The full status</summary>
        <JsonBlock title="Status" value={status} />
      </details>
    </>
  );
}
