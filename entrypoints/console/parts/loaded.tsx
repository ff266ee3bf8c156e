import { MonitorCog } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import type { Resource } from '../../../shared/client/resource.ts';
import { ProblemNotice } from '../../../shared/ui/notice.tsx';
import { Empty, Pending } from '../../../shared/ui/states.tsx';

/** A resource's loading and error states. Its last good answer stays on show through a failed reload. */
export function Loaded<T>({ from, children }: { from: Resource<T>; children(data: T): ComponentChildren }) {
  const [data, problem] = [from.data.value, from.problem.value];
  if (problem?.code === 'NOT_IN_DEMO') {
    return (
      <Empty icon={MonitorCog} title="This is not in the demo">
        <p>It needs a relay on your machine, with the agents' own CLIs. The demo has sessions and handoffs.</p>
      </Empty>
    );
  }
  if (data === undefined) return <Pending problem={problem} onRetry={from.reload} />;
  return (
    <>
      {problem && <ProblemNotice problem={problem} />}
      {children(data)}
    </>
  );
}
