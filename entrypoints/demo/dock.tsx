import { FlaskConical, RotateCcw } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { Badge } from '../../shared/ui/badge.tsx';
import { Button } from '../../shared/ui/button.tsx';
import { SESSIONS_HREF } from '../../shared/ui/console-links.ts';
import { attempt } from '../../shared/ui/toast.tsx';
import { go } from '../console/route.ts';
import './dock.css';
import type { Host } from './host/host.ts';
import { Terminal, useQuestion } from './terminal.tsx';
import { Walkthrough } from './walkthrough/walkthrough.tsx';

/** All that the demo adds to the console: its label, the reset, the walkthrough and the simulated terminal. */
export function Dock({ host }: { host: Host }) {
  const [guided, setGuided] = useState(!document.modelContext);
  const { action, passOver } = useQuestion(host, !guided);

  async function reset() {
    go(SESSIONS_HREF);
    await attempt(host.reset());
  }

  return (
    <aside class="demo-dock" aria-label="Demo">
      {(guided || action) && (
        <div class="demo-panel">
          {guided && <Walkthrough host={host} />}
          {action && (
            <Terminal key={action.digest} host={host} action={action} onPassOver={guided ? undefined : passOver} />
          )}
        </div>
      )}
      <div class="demo-bar row">
        <Badge tone="warning" icon={FlaskConical}>
          Demo
        </Badge>
        <p class="truncate muted">
          Made-up sessions
          <span>, kept in this browser. The tools and rules are real; approval and launch are simulated.</span>
        </p>
        <Button onPress={() => setGuided(!guided)}>{guided ? 'Hide guide' : 'Guide me'}</Button>
        <Button look="quiet" label="Reset the demo" onPress={reset}>
          <RotateCcw />
          <span>Reset</span>
        </Button>
      </div>
    </aside>
  );
}
