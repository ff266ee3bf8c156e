import { useEffect } from 'preact/hooks';

/** Marks the first frame that is drawn once `isUsable`, for the benchmarks and for DevTools. */
export function useUsableMark(isUsable: boolean): void {
  useEffect(() => {
    if (isUsable) performance.mark('usable');
  }, [isUsable]);
}
