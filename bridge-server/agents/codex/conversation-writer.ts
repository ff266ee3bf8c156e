import { join } from 'node:path';
import type { StampedStep, Step, ToolStep } from '../../../shared/conversation/model.ts';
import type { TransferRequest } from '../../transfer/request.ts';

const item = (payload: object) => ({ type: 'response_item', payload });
const event = (payload: object) => ({ type: 'event_msg', payload });

function toolLines({ id: call_id, name, namespace, input, output }: ToolStep): object[] {
  const [type, body] =
    typeof input === 'string'
      ? ['custom_tool_call', { input }]
      : ['function_call', { arguments: JSON.stringify(input) }];
  // Without this, Codex cuts an output to 12,000 tokens, which it counts as four bytes each.
  const metadata = { fallback_token_limit_override: Buffer.byteLength(output) };
  return [
    item({ type, call_id, name, namespace, ...body }),
    { ...item({ type: `${type}_output`, call_id, output }), metadata },
  ];
}

/** The model is given the items, and the terminal shows the events. */
function linesOf(step: Step, turn: { thread_id: string; turn_id: string }): object[] {
  if (step.kind === 'tool') return toolLines(step);
  const { text } = step;
  const [role, given, type, shown] =
    step.kind === 'reply'
      ? ['assistant', 'output_text', 'AgentMessage', 'Text']
      : ['user', 'input_text', 'UserMessage', 'text'];
  const message = { type, id: crypto.randomUUID(), content: [{ type: shown, text }] };
  return [
    item({ type: 'message', role, content: [{ type: given, text }] }),
    event({ type: 'item_completed', ...turn, item: message }),
  ];
}

/** Each message in the person's role starts a turn, to which the person can later rewind. */
function turnsOf(steps: StampedStep[]): StampedStep[][] {
  const turns: StampedStep[][] = [];
  for (const step of steps) {
    if (step.kind === 'prompt' || step.kind === 'note') turns.push([]);
    turns.at(-1)?.push(step);
  }
  return turns;
}

function turnLines(steps: StampedStep[], thread_id: string): object[] {
  const turn_id = crypto.randomUUID();
  return [
    { timestamp: steps[0]?.at, ...event({ type: 'task_started', turn_id }) },
    ...steps.flatMap((step) => linesOf(step, { thread_id, turn_id }).map((line) => ({ timestamp: step.at, ...line }))),
    { timestamp: steps.at(-1)?.at, ...event({ type: 'task_complete', turn_id }) },
  ];
}

/** No line names a model: if one did, Codex might first compact the history with it, limited or not. */
export function writeConversation(steps: StampedStep[], { session_id, workdir, to, now }: TransferRequest): object[] {
  const meta = {
    id: session_id,
    timestamp: now,
    cwd: workdir,
    originator: 'bridgedeck',
    cli_version: '0.0.0',
    source: 'cli',
    // Codex can rewind only a thread of this kind.
    history_mode: 'paginated',
    model_provider: to.provider ?? 'openai',
  };
  return [
    { timestamp: now, type: 'session_meta', payload: meta },
    ...turnsOf(steps).flatMap((turn) => turnLines(turn, session_id)),
  ].map((line, ordinal) => ({ ordinal, ...line }));
}

export function destinationOf({ to, now, session_id }: TransferRequest): string {
  const name = `rollout-${now.slice(0, 19).replaceAll(':', '-')}-${session_id}.jsonl`;
  return join(to.folder, 'sessions', ...now.slice(0, 10).split('-'), name);
}
