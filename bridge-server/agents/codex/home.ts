import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export const codexHome = (env: NodeJS.ProcessEnv) => resolve(env.CODEX_HOME || join(homedir(), '.codex'));
