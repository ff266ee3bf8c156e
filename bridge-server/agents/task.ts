import { RESUME_PREFIX } from '../../shared/handoffs/propose.ts';
import { label } from '../../shared/text.ts';

/** "yes" or "go on" says less about a session than the prompt before it. */
const SHORTEST_NEW_TASK = 20;

/** The task that a prompt sets, if it sets one. Agents wrap their own messages in a tag. */
export function taskIn(prompt: string, hasTask: boolean): { task?: string } {
  const typed = !prompt.startsWith(RESUME_PREFIX) && !/^<[a-z_-]+>/.test(prompt);
  return typed && prompt.length >= (hasTask ? SHORTEST_NEW_TASK : 1) ? { task: label(prompt) } : {};
}
