import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { InstructionFile } from '../../shared/conversation/notes.ts';
import type { ConversationFormat } from '../agents/conversation-format.ts';

/** Far more than any window's share for instructions. */
const LARGEST_FILE = 1024 * 1024;

export interface Reader {
  format: ConversationFormat;
  folder: string;
}

/** From the repository's root down to the working directory. Outside a repository, only that directory. */
function projectFolders(workdir: string): string[] {
  const folders = [workdir];
  for (let folder = workdir; !existsSync(join(folder, '.git')); folders.unshift(folder)) {
    if (folder === dirname(folder)) return [workdir];
    folder = dirname(folder);
  }
  return folders;
}

function textAt(path: string): string {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= LARGEST_FILE ? readFileSync(path, 'utf8').trim() : '';
  } catch {
    return '';
  }
}

function filesIn(folder: string, choices: string[][], scope: string): InstructionFile[] {
  const read = (name: string) => ({ label: `${name} (${scope})`, text: textAt(join(folder, name)) });
  return choices.flatMap((names) => names.map(read).find(({ text }) => text) ?? []);
}

function filesOf({ format: { instructionFiles }, folder }: Reader, workdir: string): InstructionFile[] {
  const inProject = (choices: string[][]) =>
    projectFolders(workdir).flatMap((path) => filesIn(path, choices, 'project'));
  const project = inProject(instructionFiles.project);
  return [
    ...filesIn(folder, instructionFiles.personal, 'personal'),
    ...(project.length ? project : inProject(instructionFiles.fallback)),
  ];
}

/** What one agent reads and the other would not. Texts are compared, since one file is often a link to the other. */
export function unreadInstructions(from: Reader, to: Reader, workdir: string): InstructionFile[] {
  const known = new Set(filesOf(to, workdir).map(({ text }) => text));
  return filesOf(from, workdir).filter(({ text }) => !known.has(text));
}
