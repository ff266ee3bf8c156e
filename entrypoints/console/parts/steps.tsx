import { useState } from 'preact/hooks';
import './steps.css';

/** Where a wizard stands. Any step that has been reached can be opened again. */
export function useSteps() {
  const [{ current, reached }, setPlace] = useState({ current: 0, reached: 0 });
  return { current, reached, open: (step: number) => setPlace({ current: step, reached: Math.max(reached, step) }) };
}

export function Steps({ names, current, reached, open }: { names: string[] } & ReturnType<typeof useSteps>) {
  return (
    <ol class="steps" aria-label="Steps">
      {names.map((name, step) => (
        <li key={name} data-done={step <= current} aria-current={step === current && 'step'}>
          <button type="button" disabled={step > reached} onClick={() => open(step)}>
            {name}
          </button>
        </li>
      ))}
    </ol>
  );
}
