import { ATTACHMENT_PLACEHOLDER, DROPPED, type Entry, isRecord } from '../../../shared/conversation/model.ts';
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
import { parseJson } from '../json-lines.ts';

/** Codex writes these in the person's role. Where a rollout does not label a message's parts, only this tells. */
const INJECTED =
  /^(?:# AGENTS\.md instructions for |<(?:environment_context|user_instructions|turn_aborted|skill|\/?image)[ >])/;
const NOTICE = /^<(?:user_shell_command|subagent_notification)>/;

function userEntries(item: Fields): Entry[] {
  const labels = fieldsOf(item.internal_chat_message_metadata_passthrough).content_item_kinds;
  const entries: Entry[] = [];
  const typed: string[] = [];
  for (const [index, part] of blocksOf(item.content).entries()) {
    const label = (Array.isArray(labels) && stringOf(labels[index])) || 'unknown';
    const { text } = part;
    if (isAttachment(part)) entries.push(DROPPED.attachment);
    else if (typeof text !== 'string') throw unknownShape('a prompt has a new kind of part');
    else if (label !== 'user.text' && NOTICE.test(text)) entries.push({ kind: 'notice', text });
    else if (label === 'unknown' ? INJECTED.test(text) : !label.startsWith('user.')) entries.push(DROPPED.injected);
    else if (text) typed.push(text);
  }
  if (!typed.length && entries.includes(DROPPED.attachment)) typed.push(ATTACHMENT_PLACEHOLDER);
  return typed.length ? [...entries, userMessage(typed.join('\n'))] : entries;
}

function messageEntries(item: Fields): Entry[] {
  if (item.role === 'user') return userEntries(item);
  if (item.role !== 'assistant') return [DROPPED.injected];
  return replyEntries(
    blocksOf(item.content)
      .map((part) => stringOf(part.text ?? part.refusal))
      .join('\n'),
  );
}

function callEntry(item: Fields): Entry {
  const parsed = item.type === 'function_call' ? parseJson(stringOf(item.arguments)) : undefined;
  const input = isRecord(parsed) ? parsed : stringOf(item.input ?? item.arguments);
  const namespace = stringOf(item.namespace) || undefined;
  // Current models call their tools from JavaScript.
  const wraps = item.name === 'exec' && stringOf(input).includes('tools.update_plan(') ? 'update_plan' : undefined;
  return { kind: 'call', id: stringOf(item.call_id), name: stringOf(item.name), namespace, input, wraps };
}

function itemEntries(item: Fields): Entry[] {
  switch (item.type) {
    case 'message':
      return messageEntries(item);
    case 'function_call':
    case 'custom_tool_call':
      return [callEntry(item)];
    case 'function_call_output':
    case 'custom_tool_call_output':
      return resultEntries(item.call_id, item.output, false);
    case 'reasoning':
      return [DROPPED.thinking];
    case 'additional_tools':
      return [DROPPED.injected];
    default:
      if (item.role === 'user' || item.role === 'assistant') throw unknownShape('a message is a new kind of item');
      return [DROPPED.unknown];
  }
}

export function entriesOf(line: Fields): Entry[] {
  const payload = fieldsOf(line.payload);
  switch (line.type) {
    case 'response_item':
      return itemEntries(payload);
    // A summary made on the server is encrypted. It then stands for nothing, and the work before it is carried.
    case 'compacted':
      return [stringOf(payload.message) ? { kind: 'summary', text: stringOf(payload.message) } : DROPPED.unknown];
    case 'event_msg':
      return payload.type === 'task_complete' && payload.error ? [DROPPED.error] : [];
    default:
      return [];
  }
}
