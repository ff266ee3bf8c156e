import { useEffect } from 'preact/hooks';

/** Marks the animation frame after `isUsable` is first rendered, for the benchmarks and for DevTools. */
export function useUsableMark(isUsable: boolean): void {
  useEffect(() => {
    if (isUsable) performance.mark('usable');
  }, [isUsable]);
}
