import type { WorkerSetup } from '../../bridge-server/agents/headless/driver.ts';
import type { AgentRun, CompletionRun, RunResult, Worker } from '../../bridge-server/agents/worker.ts';
import type { Answer, ChatMessage, CompletionRequest, Image } from '../../shared/jobs/completion.ts';
import type { ChildTask, ToolObservation } from '../../shared/jobs/observation.ts';
import type { Machine } from '../rig/machine.ts';

export const PIXEL: Image = {
  media_type: 'image/png',
  data: 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
};

export const user = (text: string, ...images: Image[]): ChatMessage => ({ role: 'user', text, images });

export function answerOf(result: RunResult): Answer {
  if ('failure' in result) throw new Error(`The turn failed: ${result.failure.message}`);
  return result.answer;
}

/** A worker in this process that sees only the machine's environment, and a record of all that it reports. */
export function workerOn(machine: Machine, create: (setup: WorkerSetup) => Worker) {
  const life = new AbortController();
  const worker = create({ home: machine.stateDir, env: machine.env, signal: life.signal });
  machine.own({ [Symbol.asyncDispose]: async () => life.abort() });
  const pids: number[] = [];
  const pieces: string[] = [];
  const sessions: string[] = [];
  const tools: ToolObservation[] = [];
  const children: ChildTask[] = [];
  const basics = {
    model: null,
    preferKey: false,
    outputLimit: 1_000_000,
    signal: life.signal,
    onStart: (pid: number) => pids.push(pid),
    onText: (text: string) => pieces.push(text),
  };

  return {
    readiness: worker.readiness,
    pids,
    pieces,
    sessions,
    children,
    ended: () => tools.filter(({ status }) => status !== 'started'),
    tools,
    run: (prompt: string, options: Partial<AgentRun> = {}) =>
      worker.run({
        ...basics,
        cwd: machine.project,
        level: 'ask',
        prompt,
        images: [],
        resume: null,
        onSession: async (id) => void sessions.push(id),
        onTool: (observation) => tools.push(observation),
        onChild: (task) => children.push(task),
        mayUse: async () => false,
        ...options,
      }),
    complete: (request: Partial<CompletionRequest> = {}, options: Partial<CompletionRun> = {}) =>
      worker.complete({
        ...basics,
        request: {
          system: '',
          messages: [user('Hello')],
          functions: [],
          choice: 'auto',
          parallel_calls: true,
          stop: [],
          ...request,
        },
        ...options,
      }),
  };
}
