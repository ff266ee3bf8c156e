import { MOST_LINES, modelAnswer, questionRequest, type Vocabulary } from '../../shared/chat/question.ts';
import { requireUnpaused } from '../../shared/handoffs/lockdown.ts';
import { clientOf } from '../../shared/jobs/privacy.ts';
import { Refusal } from '../../shared/refusal.ts';
import { HOUR } from '../../shared/time.ts';
import type { Incoming } from '../http/route.ts';
import { requireScopeOrBrowser } from '../jobs/job-access.ts';
import { createWaiting } from '../openai/waiting.ts';
import type { ChatParts } from './parts.ts';

/** A page needs no approval to ask, as it gets only filter lines back. This bounds what that can spend. */
const QUESTIONS_PER_HOUR = 60;
const WITHOUT_MODEL = 'A filter such as "tasks p0" or "costs last month by model" needs no model.';

/** Gives the function that puts a question to the person's own CLI, as a completion with no tools. */
export function createAskModel({ core, jobs }: ChatParts) {
  const wait = createWaiting(core, jobs);
  let asked: number[] = [];

  return async ({ caller, actor, signal }: Incoming, question: string, vocabulary: Vocabulary): Promise<string[]> => {
    requireScopeOrBrowser(caller, 'submit');
    asked = asked.filter((time) => time > performance.now() - HOUR);
    if (asked.length >= QUESTIONS_PER_HOUR) {
      throw new Refusal(
        'TOO_MANY',
        `The chat asks a model at most ${QUESTIONS_PER_HOUR} times an hour.`,
        WITHOUT_MODEL,
      );
    }
    asked.push(performance.now());

    const gone = signal();
    const profile = jobs.profiles.find('chat') ? 'chat' : 'default';
    const spec = { mode: 'inference', profile, client: clientOf(caller), background: false } as const;
    const job = await core.decide(actor, (call) => {
      requireUnpaused(core.state);
      return {
        value: jobs.queue.create({ ...spec, request: questionRequest(question, vocabulary) }, call),
        changes: {},
      };
    });
    const outcome = await wait(job, actor, gone);
    if ('status' in outcome) {
      const message = gone.aborted ? 'The question was withdrawn.' : `The model gave no answer: ${outcome.message}`;
      throw new Refusal('NO_ANSWER', message, WITHOUT_MODEL);
    }
    return [...new Set(modelAnswer.parse(JSON.parse(outcome.text)).lines)].slice(0, MOST_LINES);
  };
}
