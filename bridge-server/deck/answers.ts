import * as z from 'zod';
import { answerDecision, findDecision, isWaiting, requireAnswerable } from '../../shared/deck/decisions.ts';
import * as field from '../../shared/deck/fields.ts';
import { notFound, someIds } from '../../shared/deck/holdings.ts';
import { parse } from '../../shared/parse.ts';
import { Refusal } from '../../shared/refusal.ts';
import { requireAccess } from '../http/guard.ts';
import type { Incoming } from '../http/route.ts';
import type { Admissions } from '../jobs/admissions.ts';
import type { DeckStore } from './store.ts';

const answerInput = z.object({ project: z.string(), id: z.string(), answer: field.answer });

/** Gives the function by which the person, and nobody else, answers a decision. */
export function answerer(store: DeckStore, admissions: Admissions) {
  const admit = admissions.define('answer decision', {
    input: answerInput,
    describe({ project, id, answer }) {
      const { question, context } = requireAnswerable(findDecision(store.held(project), id), answer);
      const fields = [
        { label: 'Question', value: question },
        { label: 'Context', value: context },
        { label: 'Agent receives', value: answer },
      ];
      return { title: `Answer a decision in ${project}`, fields: fields.filter(({ value }) => value) };
    },
    run: ({ project, id, answer }, _, call) => ({
      decision: store.apply(project, (held) => answerDecision(held, id, answer, call), call),
    }),
  });

  return async (request: Incoming, id: string, answer: string, project?: string) => {
    const { caller } = request;
    if (caller?.kind === 'token') {
      throw new Refusal('FORBIDDEN', 'Only the person answers a decision.', 'They run "bridgedeck answer".');
    }
    requireAccess(caller, 'control', false);
    const projects = project ? [store.projectFor(caller, project)] : store.projects(caller);
    const all = projects.flatMap((own) => store.table.entries('decision', own.id));
    // One export can be imported into two projects, and its ids with it.
    const found = all.filter((decision) => decision.id === id);
    const waiting = found.filter(isWaiting).map((decision) => ({ id: decision.project }));
    const [first] = found;
    if (!first) throw notFound('decision', id, all.filter(isWaiting));
    if (waiting.length > 1) {
      throw new Refusal('INVALID_INPUT', `${id} waits in several projects.`, `Name one: ${someIds(waiting)}.`);
    }
    const input = { project: waiting.at(0)?.id ?? first.project, id, answer };
    return admit(request, parse(answerInput, input, 'An answer is text of up to 4,000 characters.'));
  };
}
