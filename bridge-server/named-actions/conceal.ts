import { PLACEHOLDER } from '../../shared/conversation/redact.ts';

/** Shorter pieces of a credential would match ordinary words. */
const SHORTEST_PIECE = 8;

/** Inside a longer text, such as `user:secret`, base64 spells a secret in one of three ways. */
function inBase64(secret: string): string[] {
  const bytes = Buffer.from(secret);
  return [0, 1, 2].flatMap((skipped) => {
    const whole = bytes.subarray(skipped, bytes.length - ((bytes.length - skipped) % 3));
    return [whole.toString('base64'), whole.toString('base64url')];
  });
}

/** The ways in which ordinary tools print a secret. Longest first, so that no piece spoils the match of a whole. */
export function spellingsOf(secrets: string[]): string[] {
  const pieces = secrets.flatMap((secret) => [
    ...secret.split(/\r?\n/).map((line) => line.trim()),
    ...inBase64(secret),
    encodeURIComponent(secret),
    JSON.stringify(secret).slice(1, -1),
    Buffer.from(secret).toString('hex'),
  ]);
  const all = new Set([...secrets, ...pieces.filter((piece) => piece.length >= SHORTEST_PIECE)]);
  return [...all].sort((a, b) => b.length - a.length);
}

/** A process that is stopped can end in the middle of a secret. */
function withoutStartOf(spelling: string, text: string): string {
  for (let length = spelling.length - 1; length >= SHORTEST_PIECE; length--) {
    if (text.endsWith(spelling.slice(0, length))) return text.slice(0, -length) + PLACEHOLDER;
  }
  return text;
}

export function conceal(text: string, spellings: string[]): string {
  const whole = spellings.reduce((clean, spelling) => clean.replaceAll(spelling, PLACEHOLDER), text);
  return spellings.reduce((clean, spelling) => withoutStartOf(spelling, clean), whole);
}
