import type { CompletionRequest } from '../../../shared/jobs/completion.ts';

/** No CLI counts tokens as they stream, so this is the vendors' own rule of thumb. */
const BYTES_PER_TOKEN = 4;

/** How much of the end of `text` could yet become a stop sequence or a whole character. */
function undecided(text: string, stops: string[]): number {
  let longest = /[\ud800-\udbff]$/.test(text) ? 1 : 0;
  for (const stop of stops) {
    for (let length = Math.min(stop.length - 1, text.length); length > longest; length--) {
      if (text.endsWith(stop.slice(0, length))) longest = length;
    }
  }
  return longest;
}

/** Passes an answer on piece by piece, and cuts it at a stop sequence or at its length. */
export function answerText(
  onText: (text: string) => void,
  { stop, max_tokens }: Pick<CompletionRequest, 'stop' | 'max_tokens'> = { stop: [] },
) {
  const stops = stop.filter(Boolean);
  let room = (max_tokens ?? Number.POSITIVE_INFINITY) * BYTES_PER_TOKEN;
  let whole = '';
  let held = '';
  let cut: 'stop' | 'length' | undefined;

  function release(text: string): void {
    let piece = text.toWellFormed();
    if (Buffer.byteLength(piece) > room) {
      piece = piece.slice(0, new TextEncoder().encodeInto(piece, new Uint8Array(room)).read);
      cut = 'length';
    }
    room -= Buffer.byteLength(piece);
    whole += piece;
    if (piece) onText(piece);
  }

  return {
    /** Gives the reason once the answer has been cut. */
    add(piece: string): typeof cut {
      if (cut) return cut;
      const text = held + piece;
      const stopsAt = Math.min(...stops.map((stop) => text.indexOf(stop)).filter((place) => place >= 0));
      if (stopsAt < text.length) cut = 'stop';
      const decided = cut ? stopsAt : text.length - undecided(text, stops);
      held = text.slice(decided);
      release(text.slice(0, decided));
      return cut;
    },
    finish(): { text: string; cut: typeof cut } {
      if (!cut) release(held);
      held = '';
      return { text: whole, cut };
    },
  };
}
