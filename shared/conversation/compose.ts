import type { TransferSummary } from '../handoffs/transfer.ts';
import { Refusal } from '../refusal.ts';
import { iso } from '../time.ts';
import { type Fitted, fitByRank, fitWhole, tokensOf } from './fit.ts';
import type { Mark, Message, PlanTools, StampedStep, Step } from './model.ts';
import { openingNote, ownTool } from './notes.ts';
import { cleanStep, type Piece, piecesOf } from './pieces.ts';
import { talliesOf } from './tallies.ts';
import { stepTokens } from './tokens.ts';

export interface Material {
  /** The name of the agent that the conversation leaves. */
  from: string;
  crossesVendors: boolean;
  /** On a return trip, the target's own history. Otherwise empty. */
  own: Mark[];
  /** What the target has not seen. */
  incoming: Mark[];
  planTools: PlanTools;
  instructions?: Message;
  worktree?: string;
  window: number;
  now: string;
}

const SMALLEST_WINDOW = 2000;
/** The target's own history stays whole only if it leaves the other agent's work this share of the budget. */
const LEAST_SHARE_FOR_WORK = 0.15;

/** Undefined if the target's own history leaves too little room. */
function fitReturn(own: Piece[], added: Piece[], room: number): Fitted | undefined {
  const whole = fitWhole(own, room);
  if (!whole) return undefined;
  const left = room - tokensOf(whole);
  const essentials = added.filter(({ rank }) => rank !== 'work');
  const rest =
    fitWhole(added, left) ?? (fitWhole(essentials, left - room * LEAST_SHARE_FOR_WORK) && fitByRank(added, left));
  return rest && new Map([...whole, ...rest]);
}

/** Both vendors want ids that are unique and plain, and OpenAI's end at 64 characters. */
function withValidIds(steps: StampedStep[]): StampedStep[] {
  const used = new Set<string>();
  return steps.map((step) => {
    if (step.kind !== 'tool') return step;
    let { id } = step;
    for (let next = used.size; used.has(id) || !/^[\w-]{1,64}$/.test(id); next++) id = `call_carried_${next}`;
    used.add(id);
    return { ...step, id };
  });
}

/** Steps keep their own times, by which a later return trip knows what each agent has seen. */
function stamped(steps: { step: Step; at: number }[], now: string): StampedStep[] {
  let latest = steps.find(({ at }) => at > 0)?.at ?? Date.parse(now);
  return steps.map(({ step, at }) => {
    latest = Math.min(Math.max(latest, at), Date.parse(now));
    return { ...step, at: iso(latest) };
  });
}

/** Decides the whole of the new conversation, within half the window. */
export function compose(material: Material): { steps: StampedStep[]; summary: TransferSummary } {
  const { from, crossesVendors, planTools, window, now } = material;
  if (window < SMALLEST_WINDOW) {
    const message = `A window of ${window} tokens is too small to carry a conversation.`;
    throw new Refusal('CONTEXT_EXCEEDS_ROUTE_WINDOW', message, 'Choose a model with a larger window.');
  }
  const context = (what: string, step: Step, at: number): Piece => ({
    rank: 'context',
    what,
    at,
    load: () => cleanStep(step, crossesVendors),
  });
  const instructions = material.instructions ? [context('sets of project instructions', material.instructions, 0)] : [];
  const worktree = material.worktree
    ? [context('worktree states', ownTool('worktree', material.worktree), Date.parse(now))]
    : [];
  const own = piecesOf(material.own, planTools, false);
  const incoming = piecesOf(material.incoming, planTools, crossesVendors);

  const longestOpening = openingNote(from, crossesVendors, Number.MAX_SAFE_INTEGER);
  const room = Math.floor(window / 2) - stepTokens(longestOpening);
  const added = [...incoming.pieces, ...worktree, ...instructions];
  const returned = own.pieces.length ? fitReturn(own.pieces, added, room) : undefined;
  const fitted = returned ?? fitByRank([...own.pieces, ...added], room);

  const pieces = [...instructions, ...own.pieces, ...incoming.pieces, ...worktree];
  const promptsLeftOut = pieces.filter((piece) => piece.rank === 'prompt' && !fitted.has(piece)).length;
  const opening = openingNote(from, crossesVendors, promptsLeftOut);
  const keptOf = (some: Piece[]) =>
    some.flatMap((piece) => {
      const kept = fitted.get(piece);
      return kept ? [{ step: kept.step, at: piece.at }] : [];
    });
  const ownText = keptOf([...instructions, ...worktree]).map(({ step }) => ('text' in step ? step.text : step.output));
  return {
    steps: withValidIds(stamped([{ step: opening, at: 0 }, ...keptOf(pieces)], now)),
    summary: {
      ...talliesOf({ pieces, dropped: [...own.dropped, ...incoming.dropped] }, fitted),
      added: [opening.text, ...ownText],
      tokens: stepTokens(opening) + tokensOf(fitted),
      window,
      returning: returned !== undefined,
    },
  };
}
