import type { Field } from '../../../shared/approvals/action.ts';
import { visible } from '../../../shared/text.ts';

/** What an approver shows, whole. */
export function Fields({ fields }: { fields: Field[] }) {
  return (
    <dl class="facts">
      {fields.map(({ label, value }) => (
        <div key={label}>
          <dt>{visible(label)}</dt>
          <dd>{visible(value)}</dd>
        </div>
      ))}
    </dl>
  );
}
