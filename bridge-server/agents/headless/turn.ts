import { Refusal } from '../../../shared/refusal.ts';
import { label, messageOf } from '../../../shared/text.ts';
import { SECOND } from '../../../shared/time.ts';
import type { AgentRun, CompletionRun, RunResult } from '../worker.ts';
import { answerText } from './answer-text.ts';
import type { Cli } from './cli.ts';
import { type Ending, type Prompt, SignedOut, type Voice } from './driver.ts';
import { mustCall } from './prompt.ts';

/** How long a CLI gets, after its turn, to save the session and run the person's hooks. */
const TIME_TO_LEAVE = 5 * SECOND;

/** Waits for `work`, but not past the signal. */
export async function unlessAborted<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  signal.throwIfAborted();
  const aborted = Promise.withResolvers<never>();
  const abort = () => aborted.reject(signal.reason);
  signal.addEventListener('abort', abort);
  try {
    return await Promise.race([aborted.promise, work()]);
  } finally {
    signal.removeEventListener('abort', abort);
  }
}

/** However it fails, the tree is gone by the time that it rejects. */
async function supervise(cli: Cli, run: AgentRun | CompletionRun, talk: () => Promise<Ending>): Promise<Ending> {
  try {
    cli.meter.limitTo(run.outputLimit);
    if (cli.pid) run.onStart(cli.pid);
    return await unlessAborted(run.signal, () => Promise.race([cli.broken, talk()]));
  } catch (error) {
    await cli.end();
    run.signal.throwIfAborted();
    if (error instanceof Refusal || error instanceof SignedOut) throw error;
    throw cli.failed(`could not take the turn (${label(messageOf(error), 400)})`);
  }
}

/** Every message streams to `onText`, and the last one is the answer. */
export async function agentTurn(
  cli: Cli,
  run: AgentRun,
  talk: (run: AgentRun, voice: Voice) => Promise<Ending>,
): Promise<RunResult> {
  const stream = answerText(run.onText);
  let last = '';
  let isNew = false;
  const voice: Voice = {
    say(text) {
      if (!text || !cli.meter.produced(text)) return;
      stream.add(isNew && last ? `\n\n${text}` : text);
      last = isNew ? text : last + text;
      isNew = false;
    },
    newMessage() {
      isNew = true;
    },
  };
  const onTool: AgentRun['onTool'] = (seen) => {
    if (seen.status === 'started' || cli.meter.produced((seen.stdout ?? '') + (seen.stderr ?? ''))) run.onTool(seen);
  };
  const ending = await supervise(cli, run, () => talk({ ...run, onTool }, voice));
  await cli.end(TIME_TO_LEAVE);
  stream.finish();
  if ('failure' in ending) return ending;
  return {
    answer: { text: last.toWellFormed(), calls: [], finish_reason: 'stop', usage: ending.usage },
    denied: ending.denied,
  };
}

/** Ends at the model's first message, or sooner where `limits` cut that short. */
export async function completionTurn(
  cli: Cli,
  run: CompletionRun,
  limits: Pick<Prompt, 'stop' | 'max_tokens'>,
  talk: (voice: Voice) => Promise<Ending>,
): Promise<RunResult> {
  const { request } = run;
  const stream = answerText(run.onText, limits);
  const cutShort = Promise.withResolvers<Ending>();
  let hasSpoken = false;
  let model: string | undefined;
  const voice: Voice = {
    say(text) {
      if (!text || !cli.meter.produced(text) || mustCall(request)) return;
      hasSpoken = true;
      if (stream.add(text)) cutShort.resolve({ usage: null });
    },
    newMessage: () => hasSpoken && voice.say('\n\n'),
    isModel(id) {
      model = id;
    },
  };
  const ending = await supervise(cli, run, () => Promise.race([cutShort.promise, talk(voice)]));
  await cli.end();
  if ('failure' in ending) return ending;
  const { text, cut = ending.truncated ? 'length' : undefined } = stream.finish();
  const calls = cut ? [] : (ending.calls ?? []).slice(0, request.parallel_calls ? undefined : 1);
  return {
    answer: { text, calls, finish_reason: cut ?? (calls.length ? 'tool_calls' : 'stop'), usage: ending.usage },
    model,
  };
}
