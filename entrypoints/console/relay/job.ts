import { useEffect, useMemo } from 'preact/hooks';
import type { JournalEvent } from '../../../shared/events.ts';
import type { AttemptView, JobMessages } from '../../../shared/jobs/api.ts';
import { IN_PROGRESS, jobKey } from '../../../shared/jobs/job.ts';
import type { ToolEvent } from '../../../shared/jobs/tool-calls.ts';
import { bridge } from './bridge.ts';
import { relay } from './client.ts';
import { useLive } from './live.ts';

/** The pieces of an answer are not journal events, so a running job is asked for them. */
const PARTIAL_REFRESH = 400;

export interface JobHistory extends JobMessages {
  attempts: AttemptView[];
}

const isAbout = (id: string) => (event: JournalEvent) => event.session_key === jobKey(id);

export function useJob(id: string) {
  const job = useLive(() => bridge.job(id), isAbout(id));
  const shown = job.data.value;
  const isSpeaking = shown && shown.mode !== 'channel' && IN_PROGRESS.includes(shown.status);
  useEffect(() => {
    if (!isSpeaking) return;
    const timer = setInterval(() => document.hidden || job.reload(), PARTIAL_REFRESH);
    return () => clearInterval(timer);
  }, [isSpeaking]);
  return job;
}

export function useJobHistory(id: string) {
  return useLive(async (): Promise<JobHistory> => {
    const [said, attempts] = await Promise.all([bridge.messages(id), bridge.attempts(id)]);
    return { ...said, attempts };
  }, isAbout(id));
}

/** What a host last said of the attempt that it holds. */
export function useHostProgress(id: string) {
  return useLive(async () => {
    const events = await relay.journal({ category: 'job', session: jobKey(id), limit: 20 });
    const latest = events.findLast(({ kind }) => kind === 'progress' || kind === 'running');
    return latest?.kind === 'progress' ? String(latest.data?.text) : '';
  }, isAbout(id));
}

/** Observations never change, so each is fetched once. */
export function useToolEvents(id: string) {
  const known = useMemo<ToolEvent[]>(() => [], []);
  return useLive(async () => {
    while (true) {
      const page = await bridge.tools(id, known.at(-1)?.id ?? 0);
      if (!page.length) return [...known];
      known.push(...page);
    }
  }, isAbout(id));
}
