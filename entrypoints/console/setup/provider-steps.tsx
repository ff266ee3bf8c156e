import type { ProfileStatus } from '../../../shared/jobs/api.ts';
import { CopyableCommand } from '../../../shared/ui/copy.tsx';
import { agentName } from '../../../shared/ui/format.ts';
import { Notice } from '../../../shared/ui/notice.tsx';
import { CheckAgain } from '../diagnostics/check-again.tsx';
import { ProfileBadge, ProfileFacts } from '../jobs/profile-facts.tsx';
import { ProfileSelect } from '../jobs/profile-select.tsx';
import { Options } from '../parts/options.tsx';
import { ImageCheck } from './image-check.tsx';
import type { SetupProps } from './setup-page.tsx';

const PROVIDERS = [
  { value: 'claude-code', name: 'Claude Code', about: 'Runs on a Claude plan or an Anthropic API key.' },
  { value: 'codex', name: 'Codex', about: 'Runs on a ChatGPT plan or an OpenAI API key.' },
];

interface Guided extends SetupProps {
  worker: string;
}

export function ProviderStep({ status, overview, worker, onPick }: Guided & { onPick(worker: string): void }) {
  const usual = status.profiles.find(({ name }) => name === 'default');
  return (
    <>
      <Options label="Which CLI do you want to set up?" options={PROVIDERS} value={worker} onPick={onPick} />
      {usual && (
        <p class="muted">
          The default profile runs on <strong>{agentName(overview.sources, usual.worker)}</strong>. Choosing a guide
          does not change that.
        </p>
      )}
    </>
  );
}

export function LoginStep({ status, overview, worker, reload }: Guided) {
  const name = agentName(overview.sources, worker);
  const profile = status.profiles.find((one) => one.worker === worker);
  const source = overview.sources.find((one) => one.source === worker);
  return (
    <>
      {!source?.program && source?.install_command && (
        <div class="field">
          <p>{name} is not on the relay's PATH. Install it with</p>
          <CopyableCommand command={source.install_command} />
        </div>
      )}
      {profile?.login_command ? (
        <div class="field">
          <p>Sign in to {name}, in a terminal on the relay's machine</p>
          <CopyableCommand command={profile.login_command} />
        </div>
      ) : (
        <Notice>
          <p>
            No profile runs on {name} yet. Restart the relay once it is installed, and its login command shows here.
          </p>
        </Notice>
      )}
      <div class="row wrap">
        <CheckAgain reload={reload} />
        {profile && <ProfileBadge profile={profile} />}
      </div>
      <p class="faint">The CLI keeps its own credentials. The relay only asks it whether it is signed in.</p>
    </>
  );
}

export function ProfileStep({ onPick, ...props }: SetupProps & { profile: ProfileStatus; onPick(name: string): void }) {
  const { status, overview, profile } = props;
  return (
    <>
      <ProfileSelect profiles={status.profiles} value={profile.name} onPick={onPick} />
      <ProfileFacts profile={profile} sources={overview.sources} />
      <p class="faint">
        To change these, edit <code>profiles</code> in the relay's <code>config.json</code> and restart it.
      </p>
      <ImageCheck key={profile.name} {...props} />
    </>
  );
}
