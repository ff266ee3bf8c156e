import type { ComponentChildren } from 'preact';
import { visible } from '../../../shared/text.ts';

export function literal(text: string | null) {
  return text ? <code>{visible(text)}</code> : <span class="faint">Not known</span>;
}

/** Named values. One that is null, false or empty is left out. */
export function Facts({ of }: { of: Record<string, ComponentChildren> }) {
  return (
    <dl class="facts">
      {Object.entries(of)
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
