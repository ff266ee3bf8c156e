import type { Loaded, Piece } from './pieces.ts';
import { shortenStep } from './shorten.ts';
import { stepTokens } from './tokens.ts';

export interface Kept extends Loaded {
  tokens: number;
  shortened: boolean;
}

export type Fitted = Map<Piece, Kept>;

/** What an older step, or a long instruction among too many, is cut down to. */
const BRIEF = 320;
/** When not all the work fits, this share of its room goes to the latest steps in full. */
const RECENT_SHARE = 0.7;
/** One huge output must not push out all the other recent steps. */
const LARGEST_SHARE = 0.3;

export function tokensOf(fitted: Fitted): number {
  return fitted.values().reduce((sum, { tokens }) => sum + tokens, 0);
}

function within({ step, redactions }: Loaded, room: number): Kept | undefined {
  const tokens = stepTokens(step);
  if (tokens <= room) return { step, redactions, tokens, shortened: false };
  const shorter = shortenStep(step, Math.floor(room));
  return shorter && { step: shorter, redactions, tokens: stepTokens(shorter), shortened: true };
}

/** Takes pieces in order until one no longer fits. `cap` gives the most that the next may cost. */
function take(pieces: Piece[], room: number, cap: (spent: number) => number = () => room): Fitted {
  const fitted: Fitted = new Map();
  let spent = 0;
  for (const piece of pieces) {
    const kept = within(piece.load(), Math.min(cap(spent), room - spent));
    if (!kept) break;
    fitted.set(piece, kept);
    spent += kept.tokens;
  }
  return fitted;
}

/** All of the pieces as they are, or nothing. */
export function fitWhole(pieces: Piece[], room: number): Fitted | undefined {
  const fitted: Fitted = new Map();
  let spent = 0;
  for (const piece of pieces.toReversed()) {
    const loaded = piece.load();
    const tokens = stepTokens(loaded.step);
    spent += tokens;
    if (spent > room) return undefined;
    fitted.set(piece, { ...loaded, tokens, shortened: false });
  }
  return fitted;
}

/** The largest cap under which all the costs fit: only the longest texts, usually pasted logs, are then cut. */
function commonCap(costs: number[], room: number): number {
  let left = room;
  for (const [index, cost] of costs.toSorted((a, b) => a - b).entries()) {
    const share = left / (costs.length - index);
    if (cost > share) return share;
    left -= cost;
  }
  return room;
}

/** The first instruction usually sets the task and its rules, so the ones after it are the first to go. */
function fitEarlierPrompts(prompts: Piece[], room: number): Fitted {
  const costs = prompts.map((prompt) => stepTokens(prompt.load().step));
  const cap = Math.max(BRIEF, commonCap(costs, room));
  return take([...prompts.slice(0, 1), ...prompts.slice(1).reverse()], room, () => cap);
}

function fitWork(work: Piece[], room: number): Fitted {
  const cap = (spent: number) => Math.max(BRIEF, Math.min(room * LARGEST_SHARE, room * RECENT_SHARE - spent));
  return fitWhole(work, room) ?? take(work.toReversed(), room, cap);
}

/** Chooses what to carry within `room` tokens. Each stage gets what the stages before it left. */
export function fitByRank(pieces: Piece[], room: number): Fitted {
  const ranked = (rank: Piece['rank']) => pieces.filter((piece) => piece.rank === rank);
  const prompts = ranked('prompt');
  const stages: ((left: number) => Fitted)[] = [
    (left) => take(prompts.slice(-1), left),
    (left) => fitEarlierPrompts(prompts.slice(0, -1), left),
    // A long history of task updates must leave room for the summary.
    (left) => take(ranked('plan').reverse(), ranked('summary').length ? left / 2 : left),
    (left) => take(ranked('summary').reverse(), left),
    (left) => take(ranked('context'), left),
    (left) => fitWork(ranked('work'), left),
  ];
  const fitted: Fitted = new Map();
  for (const stage of stages) {
    for (const [piece, kept] of stage(room - tokensOf(fitted))) fitted.set(piece, kept);
  }
  return fitted;
}
