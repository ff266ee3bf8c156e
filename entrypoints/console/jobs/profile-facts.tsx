import { CircleCheck, Clock, TriangleAlert } from 'lucide-preact';
import type { SourceStatus } from '../../../shared/api.ts';
import type { ProfileStatus } from '../../../shared/jobs/api.ts';
import type { PermissionLevel } from '../../../shared/sessions/permissions.ts';
import { visible } from '../../../shared/text.ts';
import { Badge } from '../../../shared/ui/badge.tsx';
import { agentName, BILLING_WORDS } from '../../../shared/ui/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Facts, literal } from '../parts/facts.tsx';

const PERMISSION_WORDS: Record<PermissionLevel, string> = {
  read_only: 'Changes nothing',
  ask: 'Asks before each edit or command',
  edit: 'Edits files, and asks before a command',
  auto: "Edits files and runs commands, under the CLI's own safeguards",
};

export function ProfileBadge({ profile: { program, signed_in, limited_until } }: { profile: ProfileStatus }) {
  if (!signed_in) {
    return (
      <Badge tone="warning" icon={TriangleAlert}>
        {program ? 'Signed out' : 'CLI not found'}
      </Badge>
    );
  }
  return limited_until ? (
    <Badge tone="warning" icon={Clock}>
      Limit resets <RelativeTime at={limited_until} />
    </Badge>
  ) : (
    <Badge tone="good" icon={CircleCheck}>
      Signed in
    </Badge>
  );
}

interface Props {
  profile: ProfileStatus;
  sources: SourceStatus[];
  /** False for a completion, which has no tools and no directory. */
  native?: boolean;
}

/** What a job on this profile really runs with. */
export function ProfileFacts({ profile, sources, native = true }: Props) {
  const facts = {
    Worker: agentName(sources, profile.worker),
    Model: profile.effective_model ? literal(profile.effective_model) : "The CLI's default",
    'Paid by': visible([profile.account, BILLING_WORDS[profile.billing]].filter(Boolean).join(', ')),
    Permissions: native ? PERMISSION_WORDS[profile.permissions] : 'Every native tool is off',
    Directory: native && (
      <>
        {literal(profile.directory)}
        {profile.worktree && ', with a git worktree for each job'}
      </>
    ),
    Bounds: `${profile.timeout_minutes} min and ${profile.max_output_mb} MB of output for each attempt`,
    Fallbacks: profile.fallbacks.join(', '),
  };
  return <Facts of={facts} />;
}
