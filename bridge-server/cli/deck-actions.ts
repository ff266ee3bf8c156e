import { Refusal } from '../../shared/refusal.ts';
import { visible } from '../../shared/text.ts';
import { LONGEST_WAIT } from '../../shared/tools/deck-tools.ts';
import { connectToRelay } from './client.ts';
import { answer, type Common, table, warn } from './output.ts';

const TOOL = 'tools/bridge_request_action';

interface Progress {
  action_id: string;
  status: string;
  ending?: string;
  output?: string;
}

export async function listActions(common: Common): Promise<void> {
  const { actions } = await connectToRelay(common.paths).post<{ actions: { usage: string; description: string }[] }>(
    TOOL,
  );
  const rows = actions.map(({ usage, description }) => [usage, description]);
  answer(common, { actions }, rows.length ? table(rows) : 'None. Declare them under "actions" in the config.');
}

function parameterOf(pair: string): string[] {
  const [, ...parts] = /^(\w+)=(.*)$/s.exec(pair) ?? [];
  if (parts.length) return parts;
  throw new Refusal('INVALID_INPUT', `"${pair}" is no parameter.`, 'Write it like environment=staging.');
}

async function follow(common: Common, input: object, wait = false): Promise<void> {
  const call = (sent: object) => connectToRelay(common.paths).post<Progress>(TOOL, sent);
  let progress = await call(input);
  const { action_id } = progress;
  const isOpen = () => ['pending', 'running'].includes(progress.status);
  const standing = () => `${action_id} is ${progress.status}. "bridgedeck action show ${action_id}" gives its outcome.`;
  if (wait && isOpen()) warn(standing());
  while (wait && isOpen()) progress = await call({ action_id, wait_seconds: LONGEST_WAIT });
  const { status, ending = status, output } = progress;
  const outcome = [output, `${action_id}: ${ending}.`].filter(Boolean).join('\n');
  answer(common, progress, visible(isOpen() ? standing() : outcome));
  if (!isOpen() && status !== 'succeeded') process.exitCode = 1;
}

export const askForAction = (
  common: Common,
  action: string,
  pairs: string[],
  { reason, wait }: { reason?: string; wait?: boolean },
) => follow(common, { action, parameters: Object.fromEntries(pairs.map(parameterOf)), reason }, wait);

export const showAction = (common: Common, action_id: string, { wait }: { wait?: boolean }) =>
  follow(common, { action_id }, wait);
