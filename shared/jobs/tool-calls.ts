import type { JournalEvent } from '../events.ts';
import { IN_PROGRESS, type Job } from './job.ts';
import type { FileChange, ToolObservation } from './observation.ts';

/** An entry of GET /v1/bridge/jobs/:id/tools */
export interface ToolEvent extends Omit<JournalEvent, 'data'> {
  data: ToolObservation & { attempt: number };
}

export interface ToolCall extends Omit<ToolObservation, 'status'> {
  key: string;
  at: string;
  /** `interrupted`: its attempt ended and no result was seen, so its effects are not known. */
  status: ToolObservation['status'] | 'interrupted';
  records: ToolEvent[];
}

/** Joins each call's start and end. An id can come again in a later attempt. */
export function toolCallsOf(events: ToolEvent[], job: Pick<Job, 'attempts' | 'status'>): ToolCall[] {
  const calls = new Map<string, ToolCall>();
  for (const event of events) {
    const { attempt, ...seen } = event.data;
    const key = `${attempt} ${seen.call_id}`;
    const earlier = calls.get(key);
    const isOver = attempt < job.attempts || !IN_PROGRESS.includes(job.status);
    const status = seen.status === 'started' && isOver ? 'interrupted' : seen.status;
    const records = [...(earlier?.records ?? []), event];
    calls.set(key, { ...earlier, ...seen, key, status, records, at: earlier?.at ?? event.at });
  }
  return [...calls.values()];
}

export interface FileUse {
  call: ToolCall;
  change: FileChange;
}

export function usesByFile(calls: ToolCall[]): Map<string, FileUse[]> {
  const uses = calls.flatMap((call) => (call.files ?? []).map((change) => ({ call, change })));
  return Map.groupBy(uses, ({ change }) => change.path);
}
