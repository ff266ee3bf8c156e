import { RESUME_PREFIX } from '../handoffs/propose.ts';
import type { Message, ToolStep } from './model.ts';

/** Text that no person typed travels as the output of these, so that it never has the person's authority. */
export const OWN_TOOLS = {
  summary: 'bridgedeck_earlier_summary',
  notice: 'bridgedeck_notice',
  worktree: 'bridgedeck_worktree_state',
};

export function ownTool(kind: keyof typeof OWN_TOOLS, output: string): ToolStep {
  return { kind: 'tool', id: '', name: OWN_TOOLS[kind], input: {}, output, failed: false };
}

/**
 * Tells what the person typed from what Bridgedeck said in the person's role on an earlier trip. The message that
 * resumes an agent is one paragraph of ours, and then the person's own note if they approved one.
 */
export function userMessage(text: string): Message {
  if (!text.startsWith(RESUME_PREFIX)) return { kind: 'prompt', text };
  const ours: Message = { kind: 'note', text };
  const theirs = isInstructionsNote(ours) ? undefined : /\n\n(.+)/s.exec(text)?.[1];
  return theirs ? { kind: 'prompt', text: theirs } : ours;
}

function note(...sentences: string[]): Message {
  return { kind: 'note', text: [RESUME_PREFIX, ...sentences].join(' ') };
}

export function openingNote(from: string, crossesVendors: boolean, promptsLeftOut: number): Message {
  return note(
    `What follows was carried over from a ${from} session.`,
    'Older requests may appear without the work that answered them, and long text may be cut where marked.',
    ...(crossesVendors
      ? [
          'Some calls name tools that you do not have: use your own.',
          '[REDACTED] stands for a credential: never write it to a file.',
        ]
      : []),
    ...(promptsLeftOut ? [`${promptsLeftOut} earlier requests did not fit and are missing.`] : []),
  );
}

export interface InstructionFile {
  /** Chosen by Bridgedeck, never read from a disk. */
  label: string;
  text: string;
}

const INSTRUCTIONS_HEADING = 'These standing instructions applied to this conversation, and still do.';

export function instructionsNote(files: InstructionFile[]): Message {
  return note(INSTRUCTIONS_HEADING + files.map(({ label, text }) => `\n\n## ${label}\n\n${text}`).join(''));
}

export function isInstructionsNote({ text }: Message): boolean {
  return text.startsWith(note(INSTRUCTIONS_HEADING).text);
}
