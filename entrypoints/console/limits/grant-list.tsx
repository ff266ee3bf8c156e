import { Moon } from 'lucide-preact';
import type { Overview } from '../../../shared/api.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { agentName } from '../../../shared/ui/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { attempt } from '../../../shared/ui/toast.tsx';
import { relay } from '../relay/client.ts';
import './grant-list.css';

export function GrantList({ overview: { grants, sources } }: { overview: Overview }) {
  if (!grants.length) return null;
  return (
    <ul class="card rows" aria-label="Grants in force">
      {grants.map(({ id, agent, after_minutes, until, directory }) => (
        <li key={id} class="grant">
          <Moon />
          <div>
            <strong>
              Unanswered for {after_minutes} min: continue on {agentName(sources, agent)}
            </strong>
            <p class="faint">
              Flat-rate routes only · {directory ? <code>{visible(directory)}</code> : 'any directory'} · ends{' '}
              <RelativeTime at={until} />
            </p>
          </div>
          <Button onPress={() => attempt(relay.reject(id))}>Revoke</Button>
        </li>
      ))}
    </ul>
  );
}
