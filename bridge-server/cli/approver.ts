import { EventEmitter, once } from 'node:events';
import { createParser } from 'eventsource-parser';
import type { ActionView, Overview } from '../../shared/api.ts';
import type { Intent } from '../../shared/approvals/action.ts';
import { needsPasskey } from '../../shared/approvals/approvers.ts';
import type { JournalEvent } from '../../shared/events.ts';
import { visible } from '../../shared/text.ts';
import { SECOND } from '../../shared/time.ts';
import { oneAtATime } from '../setup/timers.ts';
import type { Client } from './client.ts';
import { dim, explain, warn } from './output.ts';
import { isYes, type Prompt, passkeyOnly, say, sendApproval, showAction } from './prompt.ts';
import { newsLine, withTasks } from './session-names.ts';

const NEWS = new Set(['blocked', 'no_route', 'verified', 'failed', 'resume_needed', 'grant_used', 'second_writer']);
const NEWS_KEPT = 20;

function intentOf({ kind, requested }: ActionView): Intent {
  return kind.startsWith('handoff') && requested !== 'approve' ? 'approve_and_run' : 'approve';
}

/** It is a new question when an edit, or a press in the console, changes what a yes would do. */
const questionKey = (action: ActionView) => `${action.id} ${action.digest} ${intentOf(action)}`;

function questionFor(intent: Intent): string {
  return intent === 'approve_and_run'
    ? `Approve and resume? ${dim('(a: only approve, r: reject)')} [y/N] `
    : `Approve? ${dim('(r: reject)')} [y/N] `;
}

/** Puts pending actions to the person, one at a time, until the relay or the terminal goes away. */
export async function runApprover(client: Client, prompt: Prompt): Promise<void> {
  const gone = new AbortController();
  const stop = AbortSignal.any([gone.signal, prompt.closed]);
  const changes = new EventEmitter();
  const passedOver = new Set<string>();
  let pending: ActionView[] = [];
  // Held while a question is up, which would otherwise seem to be about the latest line.
  let news: JournalEvent[] = [];
  let showing: { action: ActionView; withdraw: AbortController } | undefined;

  function next(): ActionView | undefined {
    const waiting = pending.filter((action) => !passedOver.has(questionKey(action)));
    return waiting.find((action) => action.requested) ?? waiting.find((action) => action.announce);
  }

  const refresh = oneAtATime(async () => {
    ({ actions: pending } = await client.get<{ actions: ActionView[] }>('actions'));
    if (showing) {
      const key = questionKey(showing.action);
      const current = pending.find((action) => questionKey(action) === key);
      // It stops being announced when a group takes it in.
      const isOutranked = !current?.requested && (!current?.announce || next()?.requested);
      if (isOutranked) showing.withdraw.abort();
    }
    changes.emit('change');
  });

  function pointToPasskey(action: ActionView): void {
    passedOver.add(questionKey(action));
    showAction(action);
    say(explain(passkeyOnly(client, action)));
  }

  async function put(action: ActionView): Promise<void> {
    if (needsPasskey(action)) return pointToPasskey(action);
    const intent = intentOf(action);
    showing = { action, withdraw: new AbortController() };
    showAction(action);
    const reply = await prompt.ask(questionFor(intent), AbortSignal.any([showing.withdraw.signal, stop]));
    showing = undefined;
    if (reply === null) {
      if (!stop.aborted) say(dim('Withdrawn: it changed, joined a group, or was answered elsewhere.'));
      return prompt.settle(SECOND);
    }
    passedOver.add(questionKey(action));
    if (isYes(reply) || reply === 'a') {
      say(visible((await sendApproval(client, action, reply === 'a' ? 'approve' : intent)).message));
    } else if (reply === 'r') {
      await client.post(`actions/${action.id}/reject`);
      say(`Rejected ${action.id}.`);
    } else say(dim(`Left open as ${action.id}.`));
  }

  const parser = createParser({
    onEvent({ data }) {
      const event: JournalEvent = JSON.parse(data);
      const { category, kind, data: details } = event;
      if (category !== 'agent' && NEWS.has(kind) && !details?.history) {
        news = [...news, event].slice(-NEWS_KEPT);
        changes.emit('change');
      }
      if (category === 'decision' && kind === 'approval_requested') {
        for (const key of passedOver) if (key.startsWith(`${details?.action_id} `)) passedOver.delete(key);
      }
      if (category === 'decision') refresh().catch(() => gone.abort());
    },
  });
  const stream = await client.open('GET', '/relay/api/approver', undefined, stop);
  stream.setEncoding('utf8').on('data', parser.feed);
  stream.on('error', () => {}).on('close', () => gone.abort());
  await refresh();

  while (!stop.aborted) {
    if (!next() && !news.length) await once(changes, 'change', { signal: stop }).catch(() => {});
    const overview = await client.get<Overview>('overview').catch(() => gone.abort());
    await prompt.settle(50);
    if (!overview || stop.aborted) break;
    for (const event of news.splice(0)) say(newsLine(event, overview));
    const action = next();
    if (action) await put(withTasks(action, overview)).catch(warn);
  }
  prompt.close();
}
