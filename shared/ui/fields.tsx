import type { ComponentChildren } from 'preact';
import type { Field } from '../approvals/action.ts';
import { visible } from '../text.ts';

interface Props {
  fields: Field[];
  /** Lays out a field's text, which is already safe to show. */
  present?(label: string, text: string): ComponentChildren;
}

/** What an approver shows, whole. */
export function Fields({ fields, present = (_, text) => text }: Props) {
  return (
    <dl class="facts">
      {fields.map(({ label, value }, place) => (
        // A group's rows are labelled by folder, so labels can repeat.
        <div key={`${place} ${label}`}>
          <dt>{visible(label)}</dt>
          <dd>{present(label, visible(value))}</dd>
        </div>
      ))}
    </dl>
  );
}
