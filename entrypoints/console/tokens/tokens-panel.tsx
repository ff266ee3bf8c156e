import { KeyRound } from 'lucide-preact';
import { useState } from 'preact/hooks';
import type { Overview } from '../../../shared/api.ts';
import { type AppToken, accessOf } from '../../../shared/app-tokens.ts';
import type { BridgeStatus } from '../../../shared/jobs/api.ts';
import { Badge } from '../../../shared/ui/badge.tsx';
import { Button } from '../../../shared/ui/button.tsx';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Empty } from '../../../shared/ui/states.tsx';
import { attempt } from '../../../shared/ui/toast.tsx';
import { ConfirmDialog } from '../parts/confirm-dialog.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { askBridge } from '../relay/bridge.ts';
import { useDeadlines, useLive } from '../relay/live.ts';
import { NewToken } from './new-token.tsx';
import './tokens.css';

function TokenRow({ token }: { token: AppToken }) {
  const { name, profiles, project, created_at, expires_at } = token;
  const [confirming, setConfirming] = useState(false);
  const hasExpired = expires_at !== null && Date.parse(expires_at) <= Date.now();

  function revoke() {
    setConfirming(false);
    return attempt(askBridge('admin/tokens/revoke', { body: { name } }));
  }

  const confirm = (
    <Button look="danger" onPress={revoke}>
      Revoke token
    </Button>
  );
  return (
    <li class="row app-token">
      <div>
        <div class="row">
          <strong>{name}</strong>
          {hasExpired && <Badge tone="warning">Expired</Badge>}
        </div>
        <p class="muted">
          {accessOf(token)}
          {project && `, for the project ${project} only`}
          {profiles.length > 0 && `, with native jobs on ${profiles.join(', ')}`}
        </p>
        <p class="faint">
          Created <RelativeTime at={created_at} />
          {expires_at && !hasExpired && (
            <>
              {' '}
              · expires <RelativeTime at={expires_at} />
            </>
          )}
        </p>
      </div>
      <Button label={`Revoke ${name}`} onPress={() => setConfirming(true)}>
        Revoke
      </Button>
      {confirming && (
        <ConfirmDialog title={`Revoke "${name}"?`} buttons={confirm} onClose={() => setConfirming(false)}>
          <p>Its requests fail and its streams close at once. Its background jobs carry on.</p>
        </ConfirmDialog>
      )}
    </li>
  );
}

export function TokensPanel({ status, overview }: { status: BridgeStatus; overview: Overview }) {
  const listed = useLive(
    () => askBridge<{ tokens: AppToken[] }>('admin/tokens'),
    ({ category, kind }) => category === 'decision' && kind.startsWith('token_'),
  );
  useDeadlines(listed.data.value?.tokens.map(({ expires_at }) => expires_at) ?? [], listed.reload);
  return (
    <div class="panels app-tokens">
      <NewToken profiles={status.profiles.map(({ name }) => name)} overview={overview} />
      <Loaded from={listed}>
        {({ tokens }) =>
          tokens.length ? (
            <ul class="card rows" aria-label="Tokens">
              {tokens.map((token) => (
                <TokenRow key={token.name} token={token} />
              ))}
            </ul>
          ) : (
            <Empty icon={KeyRound} title="No tokens yet">
              <p>Give each application its own. It sees only its own jobs, and you can revoke it alone.</p>
            </Empty>
          )
        }
      </Loaded>
    </div>
  );
}
