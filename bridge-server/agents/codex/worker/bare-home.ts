import { hash } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../../../shared/refusal.ts';
import type { Launch } from '../../headless/cli.ts';
import { codexHome } from '../home.ts';

const INSTRUCTIONS = /^AGENTS(\.override)?\.md$/i;
const USES_KEYRING = /^\s*cli_auth_credentials_store\s*=\s*["'](keyring|auto)/m;

/** A keyring's entry is named for the home's path, so Codex would not find it from another. */
function requireSignInFile(home: string, names: string[]): void {
  if (names.includes('auth.json') || !names.includes('config.toml')) return;
  if (!USES_KEYRING.test(readFileSync(join(home, 'config.toml'), 'utf8'))) return;
  throw new Refusal(
    'CLI_FAILED',
    `With its sign-in in a keyring, codex cannot be kept from adding ${join(home, 'AGENTS.md')} to a completion.`,
    'Set cli_auth_credentials_store = "file" and sign in again, or move that file.',
  );
}

/**
 * No setting keeps Codex from sending the AGENTS.md in its home. Where there is one, a completion gets a home of links
 * to everything else. Codex writes a renewed sign-in through its link, so there is never a second copy.
 */
export function withoutInstructions(launch: Launch): Launch {
  const { cwd, env } = launch;
  const home = codexHome(env);
  const names = existsSync(home) ? readdirSync(home) : [];
  if (!names.some((name) => INSTRUCTIONS.test(name))) return launch;
  requireSignInFile(home, names);

  const bare = join(cwd, 'codex-homes', hash('sha256', home).slice(0, 12));
  mkdirSync(bare, { recursive: true, mode: 0o700 });
  const shared = names.filter((name) => !INSTRUCTIONS.test(name) && !name.includes('.sqlite'));
  // Two processes that renew one sign-in must take turns, also if neither has made the lock yet.
  for (const name of [...shared, 'auth.lock']) {
    const link = join(bare, name);
    if (!lstatSync(link, { throwIfNoEntry: false })) symlinkSync(join(home, name), link);
  }
  return { ...launch, env: { CODEX_SQLITE_HOME: home, ...env, CODEX_HOME: bare } };
}
