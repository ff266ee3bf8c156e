import { resolve } from 'node:path';

type Environment = Record<string, string | undefined>;

/** They say where the agents and their settings are. */
const FOLDERS = ['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_STATE_HOME'];
const FILES = ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE'];
const SETTINGS = ['PATH', 'SHELL', 'LANG', 'LC_ALL', 'TZ', 'TERMINAL', 'TERM_PROGRAM', 'AIRLOCK_SESSION_ROUTER_URL'];
const DISPLAYS = ['DISPLAY', 'WAYLAND_DISPLAY'];
const PROXIES = ['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()]);

/** These choose an agent's account or endpoint, and may hold its secret. */
const ACCOUNT = /^(?:ANTHROPIC_|OPENAI_|CODEX_API_KEY$|CLAUDE_CODE_(?:OAUTH_TOKEN$|USE_))/;

const hasPassword = (name: string, value = '') => PROXIES.includes(name) && value.includes('@');

/** What a service takes over from a shell. It is a closed list, so that no secret is ever copied. */
export function carriedVariables(env: Environment): Record<string, string> {
  // A forwarded display ends with its SSH session.
  const names = [...SETTINGS, ...FOLDERS, ...FILES, ...PROXIES, ...(env.SSH_CONNECTION ? [] : DISPLAYS)];
  return Object.fromEntries(
    names.flatMap((name) => {
      const value = env[name];
      if (!value || hasPassword(name, value)) return [];
      return [[name, [...FOLDERS, ...FILES].includes(name) ? resolve(value) : value]];
    }),
  );
}

/** The names of those that matter to an agent, but that a service does not take over. */
export function secretVariables(env: Environment): string[] {
  return Object.keys(env).filter((name) => env[name] && (ACCOUNT.test(name) || hasPassword(name, env[name])));
}
