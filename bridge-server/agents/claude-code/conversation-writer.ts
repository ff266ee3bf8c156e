import { join } from 'node:path';
import type { StampedStep, Step } from '../../../shared/conversation/model.ts';
import type { TransferRequest } from '../../transfer/request.ts';

interface Message {
  role: 'user' | 'assistant';
  content: string | object[];
}

const LONGEST_FOLDER_NAME = 200;

function messagesOf(step: Step): Message[] {
  if (step.kind === 'reply') return [{ role: 'assistant', content: [{ type: 'text', text: step.text }] }];
  if (step.kind !== 'tool') return [{ role: 'user', content: step.text }];
  const { id, name, input, output, failed } = step;
  const call = { type: 'tool_use', id, name, input: typeof input === 'string' ? { input } : input };
  return [
    { role: 'assistant', content: [call] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: output, is_error: failed }] },
  ];
}

/** The lines carry no usage, so that nothing is counted as spent twice. */
export function writeConversation(steps: StampedStep[], { session_id, workdir }: TransferRequest): object[] {
  const lines: object[] = [];
  let parentUuid: string | null = null;
  for (const step of steps) {
    for (const message of messagesOf(step)) {
      const uuid = crypto.randomUUID();
      // The CLI merges assistant lines that have the same id.
      const id = message.role === 'assistant' ? `msg_${uuid.replaceAll('-', '')}` : undefined;
      const place = { uuid, parentUuid, isSidechain: false, sessionId: session_id, cwd: workdir, timestamp: step.at };
      lines.push({ type: message.role, ...place, message: { id, ...message } });
      parentUuid = uuid;
    }
  }
  return lines;
}

/** The CLI finds a session by its id in any project's folder, so a long name needs none of the CLI's hash. */
export function destinationOf({ to, workdir, session_id }: TransferRequest): string {
  const project = workdir.replace(/[^a-zA-Z0-9]/g, '-').slice(0, LONGEST_FOLDER_NAME);
  return join(to.folder, 'projects', project, `${session_id}.jsonl`);
}
