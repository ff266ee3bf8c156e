import { expect, test } from 'vitest';
import claudeManifest from '../../plugins/claude-code/.claude-plugin/plugin.json' with { type: 'json' };
import codexManifest from '../../plugins/codex/.codex-plugin/plugin.json' with { type: 'json' };
import { REPORTING_TOOLS } from '../../shared/tools/feature-table.ts';
import { VERSION } from '../setup/self.ts';
import { HOOK_EVENTS as CLAUDE_EVENTS } from './claude-code/hook.ts';
import { PERMISSION_EVENT } from './claude-code/permission-prompt.ts';
import { HOOK_EVENTS as CODEX_EVENTS } from './codex/hook.ts';
import { HOOK_SECONDS, MARK } from './hook-settings.ts';

// These files are generated. Update them with: npm test -- --project unit --update

/** It stands back for the hooks that `connect` wrote to `settings`, or each permission prompt would be asked twice. */
function hookGroup(settings: string, call: string, timeout = HOOK_SECONDS.usual) {
  const command = `grep -qsF '${MARK}"' "${settings}" || bridgedeck hook ${call} 2>/dev/null || true`;
  return { hooks: [{ type: 'command', command, timeout }] };
}

const expectHooks = (agent: string, hooks: object) =>
  expect(`${JSON.stringify({ hooks }, null, 2)}\n`).toMatchFileSnapshot(`../../plugins/${agent}/hooks/hooks.json`);

test("Claude Code's plugin has the hooks and permissions that connect adds", async () => {
  const settings = `\${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json`;
  const hooks = Object.fromEntries(CLAUDE_EVENTS.map((event) => [event, [hookGroup(settings, 'claude-code')]]));
  // A plugin cannot add permission rules. A deny rule, and a fence, still outrank this answer.
  const allow = { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'allow' } };
  const allowReporting = {
    matcher: `^mcp__plugin_bridgedeck_bridgedeck__(${REPORTING_TOOLS.map(({ name }) => name).join('|')})$`,
    hooks: [{ type: 'command', command: `echo '${JSON.stringify(allow)}'` }],
  };
  await expectHooks('claude-code', {
    ...hooks,
    PreToolUse: [...hooks.PreToolUse, allowReporting],
    [PERMISSION_EVENT]: [hookGroup(settings, 'claude-code --held', HOOK_SECONDS.held)],
  });
});

test("Codex's plugin has the hooks that connect adds", async () => {
  const group = hookGroup(`\${CODEX_HOME:-$HOME/.codex}/hooks.json`, 'codex');
  await expectHooks('codex', Object.fromEntries(CODEX_EVENTS.map((event) => [event, [group]])));
});

test("the plugins carry the package's version, by which the CLIs find an update", () => {
  expect([claudeManifest.version, codexManifest.version]).toEqual([VERSION, VERSION]);
});
