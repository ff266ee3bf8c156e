import { type Entry, type Mark, mapInput, type PlanTools, type Step } from './model.ts';
import { OWN_TOOLS, ownTool } from './notes.ts';
import { redactField } from './redact.ts';

export interface Loaded {
  step: Step;
  /** The kind of each credential that was removed. */
  redactions: string[];
}

/** A step that may be carried. Its text is read only if it has a chance of that. */
export interface Piece {
  rank: 'prompt' | 'plan' | 'summary' | 'context' | 'work';
  /** Its kind in the plural, for the tallies. */
  what: string;
  at: number;
  load(): Loaded;
}

export interface Pieces {
  pieces: Piece[];
  /** The kind of each thing that no budget would carry. */
  dropped: string[];
}

const NO_RESULT = 'No result was recorded: the session stopped first. The call may or may not have run.';

/** Vendors refuse blank text and halves of surrogate pairs. Redaction comes before any cut, which could halve a key. */
export function cleanStep(step: Step, redacting: boolean): Loaded {
  const redactions: string[] = [];
  const clean = (text: string, key = '') =>
    (redacting ? redactField(text, key, (what) => redactions.push(what)) : text).toWellFormed();
  const filled = (text: string) => (text.trim() ? clean(text) : '(empty)');
  if (step.kind !== 'tool') return { step: { ...step, text: filled(step.text) }, redactions };
  const name = step.name.replace(/[^\w-]/g, '_').slice(0, 64) || 'tool';
  return { step: { ...step, name, input: mapInput(step.input, clean), output: filled(step.output) }, redactions };
}

function stepOf(entry: Entry, result: Entry | undefined): Step {
  switch (entry.kind) {
    case 'call': {
      const { text, failed } = result?.kind === 'result' ? result : { text: NO_RESULT, failed: true };
      return { ...entry, kind: 'tool', output: text, failed };
    }
    case 'summary':
    case 'notice':
      return ownTool(entry.kind, entry.text);
    case 'result':
    case 'dropped':
      throw new Error(`A ${entry.kind} entry is no step by itself.`);
    default:
      return entry;
  }
}

/** A result answers the latest open call with its id, since some providers reuse ids. */
function pairResults(marks: Mark[]): Map<Mark, Mark> {
  const open = new Map<string | undefined, Mark>();
  const results = new Map<Mark, Mark>();
  for (const mark of marks) {
    if (mark.kind === 'call') open.set(mark.id, mark);
    const call = mark.kind === 'result' && open.get(mark.id);
    if (!call) continue;
    results.set(call, mark);
    open.delete(mark.id);
  }
  return results;
}

function planCalls(marks: Mark[], planTools: PlanTools): Set<Mark> {
  const calls = marks.filter(({ kind, name = '' }) => kind === 'call' && planTools.has(name));
  const latest = new Map(calls.map((call) => [call.name, call]));
  return new Set(calls.filter((call) => planTools.get(call.name ?? '') === 'all' || latest.get(call.name) === call));
}

/** Pairs calls with results, and lets the latest compaction stand for the work before it. */
export function piecesOf(marks: Mark[], planTools: PlanTools, redacting: boolean): Pieces {
  const results = pairResults(marks);
  const answers = new Set(results.values());
  const plans = planCalls(marks, planTools);
  const compaction = marks.findLastIndex(({ kind }) => kind === 'summary');

  function classify(mark: Mark): Pick<Piece, 'rank' | 'what'> {
    if (mark.kind === 'prompt') return { rank: 'prompt', what: 'instructions' };
    if (mark.kind === 'summary' || mark.name === OWN_TOOLS.summary) return { rank: 'summary', what: 'summaries' };
    if (plans.has(mark)) return { rank: 'plan', what: 'plans, task lists and answers' };
    if (mark.kind === 'notice' || mark.name === OWN_TOOLS.notice) return { rank: 'work', what: 'notices' };
    return { rank: 'work', what: mark.kind === 'reply' ? 'replies' : 'tool calls' };
  }

  const { pieces, dropped }: Pieces = { pieces: [], dropped: [] };
  for (const [index, mark] of marks.entries()) {
    if (answers.has(mark)) continue;
    const { rank, what } = classify(mark);
    if (mark.kind === 'dropped') dropped.push(mark.name ?? '');
    else if (mark.kind === 'result') dropped.push('tool results without a call');
    else if (mark.kind === 'note' || mark.name === OWN_TOOLS.worktree) dropped.push('notes from earlier handoffs');
    else if (index < compaction && rank !== 'prompt' && rank !== 'plan')
      dropped.push(`${what} from before a compaction`);
    else {
      const load = () => cleanStep(stepOf(mark.load(), results.get(mark)?.load()), redacting);
      pieces.push({ rank, what, at: mark.at, load });
    }
  }
  return { pieces, dropped };
}
