import { computed, signal } from '@preact/signals';
import { useMemo } from 'preact/hooks';
import { relative, SECOND } from '../time.ts';

let timer: ReturnType<typeof setInterval> | undefined;

/** One timer serves every time on the page, and runs only while one is shown. */
const tick = signal(0, {
  watched() {
    timer = setInterval(() => tick.value++, SECOND);
  },
  unwatched() {
    clearInterval(timer);
  },
});

const exact = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'long' });

function inWords(at: string): string {
  const age = Date.now() - Date.parse(at);
  return age >= 0 && age < 5 * SECOND ? 'just now' : relative(at, Date.now());
}

/** "12m ago" or "in 12m", with the exact time on hover. A tick updates only the text node. */
export function RelativeTime({ at }: { at: string }) {
  const words = useMemo(
    () =>
      computed(() => {
        tick.value;
        return inWords(at);
      }),
    [at],
  );
  return (
    <time dateTime={at} title={exact.format(Date.parse(at))}>
      {words}
    </time>
  );
}
