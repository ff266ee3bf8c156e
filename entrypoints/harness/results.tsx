import { Check, X } from 'lucide-preact';
import type { CheckResult } from '../../shared/smoke/scenario.ts';
import { visible } from '../../shared/text.ts';
import { Badge } from '../../shared/ui/badge.tsx';

export function Verdict({ results }: { results: CheckResult[] }) {
  const failed = results.filter(({ problem }) => problem !== null).length;
  return (
    <Badge tone={failed ? 'danger' : 'good'} icon={failed ? X : Check}>
      {failed ? `${failed} of ${results.length} failed` : `${results.length} passed`}
    </Badge>
  );
}

export function Results({ results }: { results: (CheckResult & { ms?: number })[] }) {
  return (
    <ul class="results">
      {results.map(({ name, problem, ms }) => (
        <li key={name} data-tone={problem ? 'danger' : 'good'}>
          {problem ? <X aria-label="Failed" /> : <Check aria-label="Passed" />}
          <span>
            {name}
            {problem && <span class="muted">: {visible(problem)}</span>}
          </span>
          {ms !== undefined && <code class="faint">{ms.toFixed(1)} ms</code>}
        </li>
      ))}
    </ul>
  );
}
