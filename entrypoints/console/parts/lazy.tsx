import type { ComponentType } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { createResource } from '../../../shared/client/resource.ts';
import { Refusal } from '../../../shared/refusal.ts';
import { Pending } from '../../../shared/ui/states.tsx';

function explain(): never {
  throw new Refusal(
    'NOT_CONNECTED',
    'This part of the console did not load.',
    'Check the relay, then reload the page.',
  );
}

/** A component whose code is fetched when it is first shown. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  const code = createResource(() => load().catch(explain));
  return function Lazy(props: Props) {
    const Component = code.data.value;
    useLayoutEffect(() => {
      if (!Component) code.reload();
    }, []);
    return Component ? <Component {...props} /> : <Pending problem={code.problem.value} onRetry={code.reload} />;
  };
}
