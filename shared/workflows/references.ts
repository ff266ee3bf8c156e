import { Refusal } from '../refusal.ts';

export const LONGEST_PROMPT = 1_000_000;

// Any other pair of braces is text, as prompts quote code and templates. Near misses match, so that they are refused.
const REFERENCE = /\{\{ *(inputs?|steps?)\.([^{}\s]*) *\}\}/g;

export interface Reference {
  text: string;
  kind: string;
  name: string;
}

export function referencesIn(prompt: string): Reference[] {
  return [...prompt.matchAll(REFERENCE)].map(([text, kind = '', name = '']) => ({ text, kind, name }));
}

/** One pass, so that a reference inside a value stays text. */
export function expand(prompt: string, lookUp: (reference: Reference) => string): string {
  let length = prompt.length;
  return prompt.replace(REFERENCE, (text, kind: string, name: string) => {
    const value = lookUp({ text, kind, name });
    length += value.length - text.length;
    if (length <= LONGEST_PROMPT) return value;
    const message = `With ${text}, the prompt is over ${LONGEST_PROMPT} characters.`;
    throw new Refusal('TOO_LARGE', message, 'Pass long text in a file.');
  });
}
