import type { Overview } from '../../../shared/api.ts';
import { mayStart } from '../../../shared/jobs/abilities.ts';
import type { BridgeStatus } from '../../../shared/jobs/api.ts';
import { JOB_MODES, type JobMode } from '../../../shared/jobs/job.ts';
import { visible } from '../../../shared/text.ts';
import { Notice } from '../../../shared/ui/notice.tsx';
import { Facts } from '../parts/facts.tsx';
import { Options } from '../parts/options.tsx';
import { MODE_NAMES } from './job-look.tsx';
import { ProfileBadge, ProfileFacts } from './profile-facts.tsx';
import { ProfileSelect } from './profile-select.tsx';

export interface Draft {
  prompt: string;
  title: string;
  profile: string;
  mode: JobMode;
}

interface Props {
  draft: Draft;
  status: BridgeStatus;
  overview: Overview;
  change(part: Partial<Draft>): void;
}

const MODES: Record<JobMode, string> = {
  agent: "The CLI works in the profile's directory, with its own tools.",
  inference: 'One answer, with every native tool off. It reads nothing from this machine.',
  channel: 'It waits until a connected host claims and answers it.',
};

export function TaskStep({ draft, change }: Props) {
  return (
    <>
      <label class="field">
        <span>Instructions</span>
        <textarea
          rows={7}
          autofocus
          placeholder="What should be done, and how to tell that it is"
          value={draft.prompt}
          onInput={(event) => change({ prompt: event.currentTarget.value })}
        />
      </label>
      <label class="field">
        <span>Title</span>
        <input
          maxLength={100}
          placeholder="The start of the instructions"
          value={draft.title}
          onInput={(event) => change({ title: event.currentTarget.value })}
        />
      </label>
    </>
  );
}

export function ExecutionStep({ draft, status, change }: Props) {
  const options = JOB_MODES.filter((mode) => mayStart(status.caller, mode, draft.profile)).map((value) => ({
    value,
    name: MODE_NAMES[value],
    about: MODES[value],
  }));
  return (
    <>
      <ProfileSelect profiles={status.profiles} value={draft.profile} onPick={(profile) => change({ profile })} />
      <Options label="Mode" options={options} value={draft.mode} onPick={(mode) => change({ mode })} />
    </>
  );
}

export function ReviewStep({ draft, status, overview }: Props) {
  const profile = draft.mode === 'channel' ? undefined : status.profiles.find(({ name }) => name === draft.profile);
  const facts = {
    Title: visible(draft.title),
    Instructions: <div class="excerpt">{visible(draft.prompt)}</div>,
    Mode: MODE_NAMES[draft.mode],
    Profile: (
      <span class="row">
        {draft.profile} {profile && <ProfileBadge profile={profile} />}
      </span>
    ),
    Worker: !profile && `Whichever host claims it. Connected now: ${status.hosts.length || 'none'}`,
  };
  return (
    <div class="stack review">
      <Facts of={facts} />
      {profile && <ProfileFacts profile={profile} sources={overview.sources} native={draft.mode === 'agent'} />}
      {status.paused && <Notice tone="warning">Dispatch is paused, so the job will wait in the queue.</Notice>}
    </div>
  );
}
