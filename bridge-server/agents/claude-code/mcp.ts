import { join } from 'node:path';
import { configFolders } from './config-folders.ts';
import { readPresence } from './presence.ts';

export const SESSION_VARIABLE = 'CLAUDE_CODE_SESSION_ID';

/**
 * For an MCP server that Claude Code started: gives a function that names its session. A call does not say, and the
 * variable goes stale when /clear or /resume changes the session, so the parent's presence file comes first.
 */
export function parentSession(): () => string | undefined {
  const presenceFile = join(configFolders().mainFolder, 'sessions', `${process.ppid}.json`);
  return () => readPresence(presenceFile)?.sessionId ?? process.env[SESSION_VARIABLE];
}
