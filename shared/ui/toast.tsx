import { signal } from '@preact/signals';
import { X } from 'lucide-preact';
import { useEffect } from 'preact/hooks';
import { problemOf } from '../client/connection.ts';
import type { Problem } from '../refusal.ts';
import { Button } from './button.tsx';
import { ProblemNotice } from './notice.tsx';

const shown = signal<Problem>();

function clear(): void {
  shown.value = undefined;
}

/** Awaits something that the person asked for, and tells them if it was refused. Resolves to whether it worked. */
export async function attempt(request: Promise<unknown>): Promise<boolean> {
  clear();
  try {
    await request;
    return true;
  } catch (error) {
    shown.value = problemOf(error);
    return false;
  }
}

export function Toast() {
  useEffect(() => {
    clear();
    addEventListener('hashchange', clear);
    return () => removeEventListener('hashchange', clear);
  }, []);
  if (!shown.value) return null;
  return (
    <div class="toast">
      <ProblemNotice problem={shown.value} />
      <Button look="quiet" label="Dismiss" onPress={clear}>
        <X />
      </Button>
    </div>
  );
}
