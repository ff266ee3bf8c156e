import { PLACEHOLDER } from '../../shared/conversation/redact.ts';

/** Shorter pieces of a credential would match ordinary words. */
const PIECE = 8;

/** Inside a longer text, such as `user:secret`, base64 spells a secret in one of three ways. */
function inBase64(secret: string): string[] {
  const bytes = Buffer.from(secret);
  return [0, 1, 2].flatMap((skipped) => {
    const whole = bytes.subarray(skipped, bytes.length - ((bytes.length - skipped) % 3));
    return [whole.toString('base64'), whole.toString('base64url')];
  });
}

/** The ways in which ordinary tools print a secret. */
function spellingsOf(secret: string): string[] {
  const hex = Buffer.from(secret).toString('hex');
  return [
    secret,
    ...inBase64(secret),
    encodeURIComponent(secret),
    JSON.stringify(secret).slice(1, -1),
    hex,
    hex.toUpperCase(),
  ];
}

const piecesOf = (text: string) =>
  Array.from({ length: text.length - PIECE + 1 }, (_, at) => text.slice(at, at + PIECE));

/** Goes by pieces, as a program may wrap a secret over lines, print only its start, or be stopped in the middle of it. */
export function conceal(text: string, secrets: string[]): string {
  const pieces = new Set(secrets.flatMap(spellingsOf).flatMap(piecesOf));
  let [clean, hiddenUntil] = ['', -1];
  for (let at = 0; at < text.length; at++) {
    if (pieces.has(text.slice(at, at + PIECE))) {
      if (at > hiddenUntil) clean += PLACEHOLDER;
      hiddenUntil = at + PIECE;
    } else if (at >= hiddenUntil) clean += text[at];
  }
  return secrets.reduce((rest, short) => rest.replaceAll(short, PLACEHOLDER), clean);
}
