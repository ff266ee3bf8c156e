import { Refusal } from '../refusal.ts';
import type { Call } from '../state.ts';
import type { AskInput } from '../tools/deck-tools.ts';
import { alike, type Holdings, newId, notFound, put, type Ruling, stamp } from './holdings.ts';
import type { Decision } from './model.ts';

const MOST_OPEN = 50;

export const isWaiting = ({ answer }: Decision) => answer === null;

export function findDecision(held: Holdings, id: string): Decision {
  const decision = held.get('decision', id);
  if (decision) return decision;
  throw notFound('decision', id, held.all('decision'));
}

/** Asking again what still waits gives the same decision, so the person is told once. */
export function askDecision(held: Holdings, input: AskInput, call: Call): Ruling<Decision> {
  const { question, context = '', options = [] } = input;
  if (!question) throw new Refusal('INVALID_INPUT', 'There is no question.', 'Give question, or id to read an answer.');
  const waiting = held.all('decision').filter(isWaiting);
  const repeated = waiting.find((open) => alike(open, { ...open, question, context, options }));
  if (repeated) return { value: repeated, edits: [] };
  if (waiting.length >= MOST_OPEN) {
    throw new Refusal('TOO_MANY', `${MOST_OPEN} decisions already wait.`, 'Ask again when some have been answered.');
  }
  const decision = { ...stamp(held, newId(held, 'decision', call), call), question, context, options, answer: null };
  return { value: decision, edits: [put('decision', decision, `Asked: ${question}`)] };
}

/** An agent may have acted on the first answer, so it stands. */
export function requireAnswerable(decision: Decision, answer: string): Decision {
  if (isWaiting(decision) || decision.answer === answer) return decision;
  throw new Refusal('ALREADY_ANSWERED', `${decision.id} has been answered.`, 'Add a task to change course.');
}

export function answerDecision(held: Holdings, id: string, answer: string, call: Call): Ruling<Decision> {
  const before = requireAnswerable(findDecision(held, id), answer);
  if (!isWaiting(before)) return { value: before, edits: [] };
  const decision = { ...before, ...stamp(held, id, call), answer };
  return { value: decision, edits: [put('decision', decision, `Answered: ${decision.question}`)] };
}
