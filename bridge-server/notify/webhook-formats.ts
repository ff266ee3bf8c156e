import { clip, label, visible } from '../../shared/text.ts';
import type { Notice } from './notice.ts';

export const FORMATS = ['ntfy', 'slack', 'discord', 'json'] as const;
export type Format = (typeof FORMATS)[number];

export interface Payload {
  headers: Record<string, string>;
  body: string;
}

export function payloadFor(format: Format, notice: Notice): Payload {
  const title = label(visible(label(notice.title)));
  const body = clip(visible(notice.body.replace(/\r\n?/g, '\n')), 4000);
  return { ntfy, slack, discord, json }[format]({ ...notice, title, body });
}

const NTFY_TAGS = { blocked: 'warning', waiting: 'hourglass', info: 'information_source' };

function ntfy({ kind, title, body, link }: Notice): Payload {
  return {
    headers: {
      'Content-Type': 'text/plain; charset=utf-8',
      Title: headerText(title),
      Priority: kind === 'blocked' ? 'high' : 'default',
      Tags: NTFY_TAGS[kind],
      Click: headerText(link),
    },
    // Past 4,096 bytes ntfy makes an attachment of it, and a UTF-16 unit takes up to three.
    body: clip(body, 1350),
  };
}

/** RFC 2047, which ntfy decodes. Text that merely looks encoded is encoded too, so that it arrives as written. */
function headerText(text: string): string {
  return /[^ -~]|=\?/.test(text) ? `=?UTF-8?B?${Buffer.from(text).toString('base64')}?=` : text;
}

/** Slack advises at most 4,000 characters. Its mentions and labelled links all begin with `<`. */
function slack({ title, body, link }: Notice): Payload {
  const defuse = (text: string) =>
    unping(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return asJson({
    text: `*${within(title, 400, defuse)}*\n${within(body, 3000, defuse)}\n<${link}|Open the console>`,
    unfurl_links: false,
    unfurl_media: false,
  });
}

const SUPPRESS_EMBEDS = 1 << 2;

/** Discord refuses more than 2,000 characters. */
function discord({ title, body, link }: Notice): Payload {
  const defuse = (text: string) => unping(text).replace(/[\\*_~`|[\]<>#]/g, '\\$&');
  return asJson({
    content: `**${within(title, 300, defuse)}**\n${within(body, Math.max(1, 1690 - link.length), defuse)}\n${link}`,
    allowed_mentions: { parse: [] },
    flags: SUPPRESS_EMBEDS,
  });
}

function json(notice: Notice): Payload {
  return asJson(notice);
}

function asJson(value: object): Payload {
  return { headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(value) };
}

/** Servers that imitate Slack's webhooks, such as Mattermost, act on a bare `@channel` and on `[label](url)`. */
function unping(text: string): string {
  return text.replace(/@(?=everyone|here|channel|all)|\](?=\()/gi, '$&\u200b');
}

/** Escaping lengthens text, and a cut after it could split an escape, so the cut comes first. */
function within(text: string, limit: number, defuse: (text: string) => string): string {
  for (let keep = limit; ; ) {
    const result = defuse(clip(text, keep));
    if (result.length <= limit) return result;
    keep = Math.max(1, Math.floor((Math.min(keep, text.length) * limit) / result.length));
  }
}
