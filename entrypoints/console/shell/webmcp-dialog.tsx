import { CopyableCommand } from '../../../shared/ui/copy.tsx';
import { Notice } from '../../../shared/ui/notice.tsx';
import { PanelDialog } from '../parts/panel-dialog.tsx';
import { webMcp } from '../webmcp.ts';
import { AGENT_PROMPT } from './agent-banner.tsx';

function HowToTurnOn() {
  return (
    <>
      <p class="muted">
        WebMCP lets an agent in your browser read sessions and propose handoffs. This browser has it off. The rest of
        the console works without it.
      </p>
      <div class="field">
        <p>In Chrome, enable this flag and restart</p>
        <CopyableCommand command="chrome://flags/#enable-webmcp-testing" />
      </div>
      <div class="field">
        <p>Or start Chrome or Chromium with</p>
        <CopyableCommand command="--enable-features=WebMCP" />
      </div>
    </>
  );
}

export function WebMcpDialog() {
  const state = webMcp.value;
  return (
    <PanelDialog title="WebMCP">
      {state.is === 'off' && <HowToTurnOn />}
      {state.is === 'starting' && <Notice>Waiting for the relay's list of tools.</Notice>}
      {state.is === 'refused' && <Notice tone="danger">The browser refused the tools: {state.reason}</Notice>}
      {state.is === 'on' && (
        <>
          <p class="muted">An agent in this browser can call these tools. None of them approves.</p>
          <dl class="facts">
            {state.tools.map(({ name, title }) => (
              <div key={name}>
                <dt>
                  <code>{name}</code>
                </dt>
                <dd>{title}</dd>
              </div>
            ))}
          </dl>
        </>
      )}
      <div class="field">
        <p>A prompt to hand to the agent</p>
        <CopyableCommand command={AGENT_PROMPT} />
      </div>
    </PanelDialog>
  );
}
