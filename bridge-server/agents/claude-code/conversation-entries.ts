import { ATTACHMENT_PLACEHOLDER, DROPPED, type Entry } from '../../../shared/conversation/model.ts';
import { userMessage } from '../../../shared/conversation/notes.ts';
import {
  blocksOf,
  type Fields,
  fieldsOf,
  isAttachment,
  replyEntries,
  resultEntries,
  stringOf,
  unknownShape,
} from '../conversation-format.ts';

// The CLI writes all of these in the person's role. Any other tag may well be the person's own markup.
const INJECTED = /^(?:<(?:system-reminder|command-name|local-command-\w+|ide_\w+)>|\[Request interrupted by user)/;
/** The prompt may follow in the same text. Up to the last closing tag, since a file quoted inside could hold one. */
const REMINDERS = /^<system-reminder>.*<\/system-reminder>[ \r\n]*/s;
const NOTICE = /^<(?:task-notification|bash-(?:input|stdout|stderr)|teammate-message|user-prompt-submit-hook)[ >]/;
/** A skill or custom command. Those that the CLI answers itself start with the name instead. */
const COMMAND =
  /^<command-message>[^<]*<\/command-message>\s*<command-name>([^<]*)<\/command-name>(?:\s*<command-args>(.*)<\/command-args>)?/s;

function spokenEntry(text: string, byPerson: boolean): Entry {
  if (!byPerson || NOTICE.test(text)) return { kind: 'notice', text };
  const [, command, args] = COMMAND.exec(text) ?? [];
  return userMessage(command ? [command, args].filter(Boolean).join(' ') : text);
}

/** `source` is the line or attachment that says where the content came from. */
function userEntries(content: unknown, source: Fields): Entry[] {
  const origin = fieldsOf(source.origin).kind ?? 'human';
  // A companion holds the text that a skill or custom command expanded to.
  if ((source.isMeta && !source.turnCompanion) || origin === 'auto-continuation') return [DROPPED.injected];
  const entries: Entry[] = [];
  const texts: string[] = [];
  for (const block of blocksOf(content)) {
    if (block.type === 'tool_result')
      entries.push(...resultEntries(block.tool_use_id, block.content, block.is_error === true));
    else if (isAttachment(block)) entries.push(DROPPED.attachment);
    else if (block.type !== 'text' || typeof block.text !== 'string')
      throw unknownShape('a prompt has a new kind of block');
    else {
      const rest = block.text.replace(REMINDERS, '');
      if (INJECTED.test(block.text)) entries.push(DROPPED.injected);
      if (rest && !INJECTED.test(rest)) texts.push(rest);
    }
  }
  const answersTool = entries.some(({ kind }) => kind === 'result');
  if (!texts.length && !answersTool && entries.includes(DROPPED.attachment)) texts.push(ATTACHMENT_PLACEHOLDER);
  if (!texts.length) return entries;
  const text = texts.join('\n');
  if (source.isCompactSummary) return [{ kind: 'summary', text }];
  const byPerson =
    origin === 'human' && !source.isMeta && !answersTool && (source.commandMode ?? 'prompt') === 'prompt';
  return [...entries, spokenEntry(text, byPerson)];
}

/** What the person types on refusing a tool is part of its result. Only this field shows that the words are theirs. */
function feedbackEntries({ userFeedback }: Fields): Entry[] {
  return stringOf(userFeedback) ? [userMessage(stringOf(userFeedback))] : [];
}

function assistantEntries(block: Fields): Entry[] {
  switch (block.type) {
    case 'text':
      return replyEntries(stringOf(block.text));
    case 'tool_use':
      return [{ kind: 'call', id: stringOf(block.id), name: stringOf(block.name), input: fieldsOf(block.input) }];
    case 'thinking':
    case 'redacted_thinking':
      return [DROPPED.thinking];
    default:
      return [DROPPED.unknown];
  }
}

export function entriesOf(line: Fields): Entry[] {
  if (line.isSidechain) return [];
  const message = fieldsOf(line.message);
  switch (line.type) {
    case 'user':
      return [...userEntries(message.content, line), ...feedbackEntries(line)];
    case 'assistant':
      if (line.isApiErrorMessage) return [DROPPED.error];
      if (message.model === '<synthetic>') return [DROPPED.injected];
      return blocksOf(message.content).flatMap(assistantEntries);
    case 'attachment': {
      // What the person types during a turn reaches the model as an attachment, and has no user line.
      const attachment = fieldsOf(line.attachment);
      return attachment.type === 'queued_command' ? userEntries(attachment.prompt, attachment) : [DROPPED.injected];
    }
    case 'queue-operation':
      return line.operation === 'enqueue' && typeof line.content === 'string' ? userEntries(line.content, line) : [];
    default:
      if (line.uuid && message.role) throw unknownShape('a message is on a new kind of line');
      return [];
  }
}
