import { readVerb, type Verb } from '../../shared/chat/command.ts';
import { vocabularyOf } from '../../shared/chat/question.ts';
import type { Reply } from '../../shared/deck/view.ts';
import { requireAccess } from '../http/guard.ts';
import type { Incoming } from '../http/route.ts';
import { createAskModel } from './ask-model.ts';
import { ASKED, createEdits } from './edits.ts';
import type { ChatParts, Place } from './parts.ts';
import { viewscreen } from './viewscreen.ts';

const HELP = [
  'Filters answer at once: overview, inbox, tasks p0 area:ai, ideas, decisions, runs, components, map, flows, costs last month by model, actions, projects.',
  'To change the deck: "task: its title p1 area:ai", "idea: its title", "done ID", "answer ID your words".',
  'To act: pause, resume, "pause job-ID", or the name of a declared action. Anything else goes to your own CLI, which only chooses filters.',
];

/** Gives the function that answers one line of the chat. `showing` is the plan of the last view. */
export function createReplies(parts: ChatParts) {
  const { core, config, actions } = parts;
  const askModel = createAskModel(parts);
  const edit = createEdits(parts);

  async function propose(request: Incoming, verb: Verb): Promise<Reply> {
    requireAccess(request.caller, 'control', false);
    if (verb.is !== 'action' && core.state.isPaused() === (verb.is === 'pause')) {
      return { messages: [verb.is === 'pause' ? 'The relay is already paused.' : 'The relay is not paused.'] };
    }
    const approval =
      verb.is === 'action'
        ? { action_id: await actions.ask(request, verb.name, verb.values) }
        : await core.decide(request.actor, (call) => parts.askToSwitch(verb.is, call));
    return { messages: [ASKED], approval };
  }

  return async (request: Incoming, text: string, place: Place, showing: string[]): Promise<Reply> => {
    const screen = viewscreen(parts, request.caller, place);
    if (/^(?:help|\?)$/i.test(text)) return { messages: HELP };
    const verb = readVerb(text, config.actions);
    if (verb) return propose(request, verb);
    const edited = edit(request, text, screen.picked ?? undefined);
    if (edited) return edited;
    if (screen.read(text)) return screen.draw([text]);

    const lines = await askModel(request, text, {
      today: screen.today,
      showing,
      ...(await vocabularyOf(screen.facts)),
    });
    const filters = lines.filter(screen.read);
    const [chosen] = lines.flatMap((line) => readVerb(line, config.actions) ?? []);
    const drawn = filters.length ? await screen.draw(filters) : undefined;
    const proposed = chosen && (await propose(request, chosen));
    const messages = [...(drawn?.messages ?? []), ...(proposed?.messages ?? [])];
    if (!messages.length) return { messages: ['The deck holds no answer to that. Say "help" for what it knows.'] };
    if (filters.length + Number(Boolean(chosen)) < lines.length)
      messages.push('Part of the question is left unanswered.');
    return { ...drawn, ...proposed, messages };
  };
}
