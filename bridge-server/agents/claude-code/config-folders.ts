import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export function configFolders() {
  const chosenFolder = process.env.CLAUDE_CONFIG_DIR ? resolve(process.env.CLAUDE_CONFIG_DIR) : null;
  const usualFolder = join(homedir(), '.claude');
  return { chosenFolder, usualFolder, mainFolder: chosenFolder ?? usualFolder };
}
