/** Shortens text to `limit` UTF-16 units without leaving half an emoji behind. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text.toWellFormed();
  return `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`.toWellFormed();
}

/** A one-line label from text of any shape. */
export function label(text: string, limit = 200): string {
  return clip(
    text
      .slice(0, limit * 4)
      .replace(/\s+/g, ' ')
      .trim(),
    limit,
  );
}

/** What a terminal obeys, and what reorders or hides text. */
const UNSEEN = /(?![\n\t])[\p{Cc}\p{Bidi_Control}\u{e0000}-\u{e007f}]/gu;

/** Spells out escape codes and bidi marks, so that an agent's text cannot redraw or reorder what a person reads. */
export function visible(text: string): string {
  return text.replace(UNSEEN, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);
}

/** `visible`, where a line break could pass for the start of something else. */
export function visibleLine(text: string): string {
  return visible(text).replace(/\s+/g, ' ');
}

/** JSON that is safe to print and parses to the same value. `JSON.stringify` alone leaves C1 codes and bidi marks raw. */
export function visibleJson(value: unknown, indent?: number): string {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, indent).replace(UNSEEN, (mark) => mark.split('').map(escaped).join(''));
}

/** The last part of a path from any system. */
export function folderName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
