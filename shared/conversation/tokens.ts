import type { Step, ToolInput } from './model.ts';

// Vendors' tokenizers differ and not all are public. Each weight is above what its kind of character usually costs:
// capitals, digits and punctuation break words up, which is what makes code, hashes and base64 expensive.
const ASCII_WEIGHTS = Float64Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (character === ' ') return 0.25;
  if (/[a-z]/.test(character)) return 0.34;
  if (/[A-Z0-9]/.test(character)) return 1;
  return /[!-~\t\r\n]/.test(character) ? 0.75 : 2;
});

const MESSAGE_OVERHEAD = 24;
const TOOL_OVERHEAD = 100;

/** The cost of one UTF-16 unit. Alphabets end at U+0800, where CJK, symbols and the halves of emoji begin. */
export function unitTokens(code: number): number {
  if (code < 128) return ASCII_WEIGHTS[code] ?? 1;
  return code < 0x800 ? 1 : 1.5;
}

export function textTokens(text: string): number {
  let tokens = 0;
  for (let index = 0; index < text.length; index++) tokens += unitTokens(text.charCodeAt(index));
  return Math.ceil(tokens);
}

export function inputTokens(input: ToolInput): number {
  return textTokens(JSON.stringify(input));
}

export function stepTokens(step: Step): number {
  if (step.kind !== 'tool') return MESSAGE_OVERHEAD + textTokens(step.text);
  return TOOL_OVERHEAD + textTokens(step.name) + inputTokens(step.input) + textTokens(step.output);
}
