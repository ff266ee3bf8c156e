import { Bot, X } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { Button } from '../../../shared/ui/button.tsx';
import { CopyButton } from '../../../shared/ui/copy.tsx';
import { route } from '../route.ts';
import { webMcp } from '../webmcp.ts';
import { openOverlay } from './overlay.ts';

export const AGENT_PROMPT =
  "Use this page's tools to find out why my coding session stopped. Compare its routes and prepare a handoff to " +
  'the best one that fits and costs nothing extra. Wait for my approval, then execute it. If no switch can help, ' +
  'tell me why.';

/** The views on which a browser agent's work shows. */
const ABOUT_SESSIONS = ['sessions', 'session', 'activity'];

export function AgentBanner() {
  const [dismissed, setDismissed] = useState(false);
  if (dismissed || !ABOUT_SESSIONS.includes(route.value.view)) return null;
  const unavailable = webMcp.value.is === 'off' || webMcp.value.is === 'refused';
  return (
    <aside class="agent-banner" aria-label="Prompt for a browser agent">
      <Bot />
      <p class="truncate" title={AGENT_PROMPT}>
        <strong>Ask a browser agent</strong> <span class="faint">“{AGENT_PROMPT}”</span>
      </p>
      {unavailable ? (
        <Button onPress={() => openOverlay('webmcp')}>Turn on WebMCP</Button>
      ) : (
        <CopyButton text={AGENT_PROMPT} label="Copy prompt" />
      )}
      <Button look="quiet" label="Hide this banner" onPress={() => setDismissed(true)}>
        <X />
      </Button>
    </aside>
  );
}
