import { AppWindow, type LucideIcon, Moon } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import type { Overview } from '../../../shared/api.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { agentName } from '../../../shared/ui/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { attempt } from '../../../shared/ui/toast.tsx';
import { relay } from '../relay/client.ts';
import './grant-list.css';

interface RowProps {
  grant: { id: string; until: string };
  icon: LucideIcon;
  title: string;
  children: ComponentChildren;
}

function Row({ grant, icon: Icon, title, children }: RowProps) {
  return (
    <li class="grant">
      <Icon />
      <div>
        <strong>{title}</strong>
        <p class="faint">
          {children} · ends <RelativeTime at={grant.until} />
        </p>
      </div>
      <Button onPress={() => attempt(relay.reject(grant.id))}>Revoke</Button>
    </li>
  );
}

export function GrantList({ overview: { grants, tab_grants, sources } }: { overview: Overview }) {
  if (!grants.length && !tab_grants.length) return null;
  return (
    <ul class="card rows" aria-label="Grants in force">
      {grants.map((grant) => (
        <Row
          key={grant.id}
          grant={grant}
          icon={Moon}
          title={`Unanswered for ${grant.after_minutes} min: continue on ${agentName(sources, grant.agent)}`}
        >
          Flat-rate routes only · {grant.directory ? <code>{visible(grant.directory)}</code> : 'any directory'}
        </Row>
      ))}
      {tab_grants.map((grant) => (
        <Row key={grant.id} grant={grant} icon={AppWindow} title="One console tab starts work without asking">
          Profile <code>{visible(grant.profile)}</code>
        </Row>
      ))}
    </ul>
  );
}
