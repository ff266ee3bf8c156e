import { mapInput, type Step, type ToolInput } from './model.ts';
import { inputTokens, stepTokens, textTokens, unitTokens } from './tokens.ts';

const cutMark = (characters: number) => `\n[… ${characters} characters cut …]\n`;

/** Below this, a text would be little more than the mark of its cut. */
const LEAST_TEXT = 40;

/** How many units, counted from one end, fit in `tokens` without splitting a surrogate pair. */
function unitsWithin(text: string, tokens: number, end: 'head' | 'tail'): number {
  const codeAt = (count: number) => text.charCodeAt(end === 'head' ? count : text.length - 1 - count);
  let count = 0;
  for (let spent = unitTokens(codeAt(0)); spent <= tokens; spent += unitTokens(codeAt(count))) count++;
  const firstAfterCut = text.charCodeAt(end === 'head' ? count : text.length - count);
  return firstAfterCut >= 0xdc00 && firstAfterCut <= 0xdfff ? count - 1 : count;
}

/** Cuts the middle: a command's verdict, like a request's point, is as often at the end as at the start. */
export function shortenText(text: string, tokens: number): string {
  if (textTokens(text) <= tokens) return text;
  const room = tokens - textTokens(cutMark(text.length));
  const head = unitsWithin(text, room * 0.6, 'head');
  const tail = unitsWithin(text, room * 0.4, 'tail');
  return text.slice(0, head) + cutMark(text.length - head - tail) + text.slice(text.length - tail);
}

/** Keeps the input's shape where it can, so that a file's name outlasts its contents. */
function shortenInput(input: ToolInput, tokens: number): ToolInput {
  if (inputTokens(input) <= tokens) return input;
  for (let each = tokens * 0.8; each >= LEAST_TEXT; each /= 2) {
    const shorter = mapInput(input, (text) => shortenText(text, Math.floor(each)));
    if (inputTokens(shorter) <= tokens) return shorter;
  }
  // Escaping the text as JSON a second time can double its cost.
  return { shortened: shortenText(JSON.stringify(input), Math.floor(tokens / 2) - 5) };
}

/** The step itself if it fits, else a shorter one, or nothing if no useful part of it does. */
export function shortenStep(step: Step, tokens: number): Step | undefined {
  if (stepTokens(step) <= tokens) return step;
  if (step.kind !== 'tool') {
    const room = tokens - stepTokens({ ...step, text: '' });
    return room < LEAST_TEXT ? undefined : { ...step, text: shortenText(step.text, room) };
  }
  const room = tokens - stepTokens({ ...step, input: '', output: '' });
  if (room < 3 * LEAST_TEXT) return undefined;
  // The input goes first, since it holds the edits. Output can be had again by running the tool.
  const input = shortenInput(step.input, room - Math.min(textTokens(step.output), Math.ceil(room / 3)));
  return { ...step, input, output: shortenText(step.output, room - inputTokens(input)) };
}
