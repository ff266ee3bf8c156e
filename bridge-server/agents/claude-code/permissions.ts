import * as z from 'zod';
import { lookUp } from '../../../shared/parse.ts';

/** Narrowest first. */
const MODES = ['plan', 'dontAsk', 'default', 'acceptEdits', 'auto'];

export function narrowest(...modes: (string | null)[]): string {
  // The CLI itself resumes a session that bypassed permissions in `auto`.
  const known = modes.map((mode) =>
    mode === 'bypassPermissions' ? 'auto' : MODES.includes(mode ?? '') ? mode : 'default',
  );
  return MODES.find((mode) => known.includes(mode)) ?? 'default';
}

/** Flags that take abilities away. A resumed session would lose them, so they are passed again. */
const RESTRICTING: Record<string, 'switch' | 'value' | 'list'> = {
  '--disallowedTools': 'list',
  '--disallowed-tools': 'list',
  '--tools': 'list',
  '--agent': 'value',
  '--agents': 'value',
  '--setting-sources': 'value',
  '--settings': 'value',
  '--bare': 'switch',
  '--disable-slash-commands': 'switch',
  '--restricted': 'switch',
  '--safe-mode': 'switch',
  '--strict-mcp-config': 'switch',
};

const restrictingSettings = z.object({
  permissions: z.unknown().optional(),
  sandbox: z.unknown().optional(),
  hooks: z.unknown().optional(),
  disableAllHooks: z.unknown().optional(),
});

/** Inline settings can hold a credential in `env`, which the relay must not keep. */
function withoutSecrets(settings: string): string {
  return settings.trimStart().startsWith('{')
    ? JSON.stringify(restrictingSettings.parse(JSON.parse(settings)))
    : settings;
}

/** The restricting flags of a command line, or null when they cannot be told exactly. */
export function restrictionsIn({ args, exact }: { args: string[]; exact: boolean }): string[] | null {
  const kept: string[] = [];
  let open: string | undefined;
  try {
    for (const arg of args) {
      if (arg === '--') break;
      const [, flag, inline] = /^(-[^=]+)(?:=(.*))?$/s.exec(arg) ?? [];
      if (flag) open = Object.hasOwn(RESTRICTING, flag) ? flag : undefined;
      if (!open) continue;
      const takes = lookUp(RESTRICTING, open);
      const value = flag ? inline : arg;
      if (takes === 'switch') kept.push(open);
      else if (!exact) return null;
      else if (value === undefined) continue;
      else kept.push(`${open}=${open === '--settings' ? withoutSecrets(value) : value}`);
      if (takes !== 'list' || inline !== undefined) open = undefined;
    }
  } catch {
    return null;
  }
  return kept;
}

/** Whether a command line may have turned off the hooks in the person's settings. */
export function mayDisableHooks(restrictions: string[]): boolean {
  return restrictions.some(
    (flag) => /^--(?:bare|safe-mode|restricted|settings=)/.test(flag) || /^--setting-sources=(?!.*\buser\b)/.test(flag),
  );
}
