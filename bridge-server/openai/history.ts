import type { ChatMessage, Image } from '../../shared/jobs/completion.ts';
import { Refusal } from '../../shared/refusal.ts';
import { label } from '../../shared/text.ts';
import type { ChatBody } from './chat-body.ts';

type Message = ChatBody['messages'][number];

export const invalid = (field: string, fault: string, hint: string) =>
  new Refusal('INVALID_INPUT', `${field}: ${fault}`, hint);

/** How each format's first bytes read in base64. Clients often state the wrong type, which a vendor would refuse. */
const SIGNATURES: [RegExp, Image['media_type']][] = [
  [/^iVBORw0KGg/, 'image/png'],
  [/^\/9j\//, 'image/jpeg'],
  [/^UklGR.{6}XRUJQ/, 'image/webp'],
];

function imageAt(url: string, field: string): Image {
  const head = /^data:[\w/+.-]{0,60};base64,/.exec(url)?.[0];
  if (!head) throw invalid(field, 'The relay fetches no URL.', 'Send the image as a data URL in base64.');
  const data = url.slice(head.length);
  const media_type = SIGNATURES.find(([signature]) => signature.test(data))?.[1];
  if (!media_type) throw invalid(field, 'It is not a PNG, JPEG or WebP image.', 'Convert it.');
  if (/[^A-Za-z0-9+/=]/.test(data)) throw invalid(field, 'It is not valid base64.', 'Encode it on one line.');
  return { media_type, data };
}

function textOf({ content }: Message): string {
  const parts = content ?? [];
  return parts.flatMap((part) => ('text' in part ? part.text : 'refusal' in part ? part.refusal : [])).join('\n');
}

function translate(message: Message, at: number): ChatMessage[] {
  const text = textOf(message);
  switch (message.role) {
    case 'user': {
      const images = message.content.flatMap((part, index) =>
        part.type === 'image_url' ? imageAt(part.image_url.url, `messages.${at}.content.${index}.image_url.url`) : [],
      );
      return text.trim() || images.length ? [{ role: 'user', text, images }] : [];
    }
    case 'assistant': {
      const calls = (message.tool_calls ?? []).map((call) => ({ id: call.id, ...call.function }));
      return text.trim() || calls.length ? [{ role: 'assistant', text, calls }] : [];
    }
    case 'tool':
      return [{ role: 'tool', call_id: message.tool_call_id, text }];
    default:
      return [];
  }
}

function requireResults(messages: Message[]): void {
  const hint = 'Follow an assistant message with one tool message for each of its tool_calls.';
  let open = { at: 0, ids: new Set<string>() };
  function requireNoneOpen(): void {
    const [id] = open.ids;
    if (id) throw invalid(`messages.${open.at}.tool_calls`, `The call "${label(id, 80)}" has no result.`, hint);
  }
  for (const [at, message] of messages.entries()) {
    if (message.role !== 'tool') requireNoneOpen();
    else if (!open.ids.delete(message.tool_call_id)) {
      throw invalid(`messages.${at}.tool_call_id`, 'No call is waiting for this result.', hint);
    }
    if (message.role === 'assistant') open = { at, ids: new Set(message.tool_calls?.map(({ id }) => id)) };
  }
  requireNoneOpen();
}

/** Instructions are gathered from wherever they stand, as the CLIs take them apart from the conversation. */
export function historyOf(given: Message[]): { system: string; messages: ChatMessage[] } {
  requireResults(given);
  const instructions = given.filter(({ role }) => role === 'system' || role === 'developer');
  const system = instructions.map(textOf).join('\n\n');
  const messages = given.flatMap(translate);
  if (messages.length) return { system, messages };
  if (!system.trim()) throw invalid('messages', 'Every message is empty.', 'Send some text or an image.');
  return { system: '', messages: [{ role: 'user', text: system, images: [] }] };
}
