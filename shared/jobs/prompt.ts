import { RESUME_PREFIX } from '../handoffs/propose.ts';
import type { Job, JobMessage } from './job.ts';

const CARRY_ON = `${RESUME_PREFIX} The job was stopped. Carry on from where it stood, without redoing finished work.`;

/** A new session gets all that the person has said. One that continues gets what it has not seen. */
export function promptOf({ session_id }: Pick<Job, 'session_id'>, messages: Omit<JobMessage, 'at'>[]): string {
  const due = messages.filter(({ role, queued, of_handoff }) => (session_id ? queued : role === 'user' && !of_handoff));
  return due.map(({ text }) => text).join('\n\n') || CARRY_ON;
}
