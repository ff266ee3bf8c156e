import { join } from 'node:path';
import type { StampedStep, Step, ToolStep } from '../../../shared/conversation/model.ts';
import type { TransferRequest } from '../../transfer/request.ts';

const item = (payload: object) => ({ type: 'response_item', payload });

function toolLines({ id: call_id, name, namespace, input, output }: ToolStep): object[] {
  const [type, body] =
    typeof input === 'string'
      ? ['custom_tool_call', { input }]
      : ['function_call', { arguments: JSON.stringify(input) }];
  return [item({ type, call_id, name, namespace, ...body }), item({ type: `${type}_output`, call_id, output })];
}

/** The model is given the items, and the terminal shows the events. */
function linesOf(step: Step): object[] {
  if (step.kind === 'tool') return toolLines(step);
  const [role, part, event] =
    step.kind === 'reply' ? ['assistant', 'output_text', 'agent_message'] : ['user', 'input_text', 'user_message'];
  return [
    item({ type: 'message', role, content: [{ type: part, text: step.text }] }),
    { type: 'event_msg', payload: { type: event, message: step.text } },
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
    model_provider: to.provider ?? 'openai',
  };
  return [
    { timestamp: now, type: 'session_meta', payload: meta },
    ...steps.flatMap((step) => linesOf(step).map((line) => ({ timestamp: step.at, ...line }))),
  ];
}

export function destinationOf({ to, now, session_id }: TransferRequest): string {
  const name = `rollout-${now.slice(0, 19).replaceAll(':', '-')}-${session_id}.jsonl`;
  return join(to.folder, 'sessions', ...now.slice(0, 10).split('-'), name);
}
