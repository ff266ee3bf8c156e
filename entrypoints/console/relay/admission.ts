import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { problemOf } from '../../../shared/client/connection.ts';
import type { NeedsApproval } from '../../../shared/jobs/api.ts';
import type { Problem } from '../../../shared/refusal.ts';
import { askBridge } from './bridge.ts';

interface Outcome<Result> {
  status: 'pending' | 'approved' | 'rejected' | 'withdrawn' | 'expired';
  /** Null when the relay has restarted since it was approved. */
  result: Result | null;
}

export interface AdmissionState {
  /** True from the press until the answer. */
  busy: boolean;
  /** The action that waits for the person. */
  action_id?: string;
  problem?: Problem;
}

export interface Admission extends AdmissionState {
  /** Posts to a path as `askBridge` does. Resolves to the result, or to null if there is none; it never rejects. */
  submit<Result extends object>(path: string, body?: object): Promise<Result | null>;
}

const needsApproval = (answer: object): answer is NeedsApproval =>
  'status' in answer && answer.status === 'needs_approval';

function withoutResult(status: Outcome<unknown>['status']): Problem {
  if (status === 'approved') {
    return { code: 'RESULT_LOST', message: 'It was approved and done.', hint: 'The relay no longer holds its answer.' };
  }
  const message = status === 'expired' ? 'The request expired.' : `The request was ${status}.`;
  return { code: 'NOT_APPROVED', message, hint: 'Nothing was done. You can ask again.' };
}

/** Makes requests that may need the person's approval. Show `AdmissionCard` beside the button that submits. */
export function useAdmission(): Admission {
  const [state, setState] = useState<AdmissionState>({ busy: false });
  // Kept until the outcome is known, so that sending the same content again cannot do it twice.
  const unsettled = useRef<{ content: string; key: string } | null>(null);
  const unmounted = useMemo(() => new AbortController(), []);
  useEffect(() => () => unmounted.abort(), []);

  async function admit<Result extends object>(path: string, body: object, key: string): Promise<Outcome<Result>> {
    const answer = await askBridge<Result | NeedsApproval>(path, { body, headers: { 'Idempotency-Key': key } });
    if (!needsApproval(answer)) return { status: 'approved', result: answer };
    setState({ busy: true, action_id: answer.action_id });
    while (true) {
      const outcome = await askBridge<Outcome<Result>>(`requests/${answer.action_id}`, { signal: unmounted.signal });
      if (outcome.status !== 'pending') return outcome;
    }
  }

  async function submit<Result extends object>(path: string, body: object = {}): Promise<Result | null> {
    const content = JSON.stringify([path, body]);
    if (unsettled.current?.content !== content) unsettled.current = { content, key: crypto.randomUUID() };
    setState({ busy: true });
    try {
      const { status, result } = await admit<Result>(path, body, unsettled.current.key);
      unsettled.current = null;
      setState({ busy: false, problem: result ? undefined : withoutResult(status) });
      return unmounted.signal.aborted ? null : result;
    } catch (error) {
      setState({ busy: false, problem: problemOf(error) });
      return null;
    }
  }

  return { ...state, submit };
}
