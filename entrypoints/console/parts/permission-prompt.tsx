import type { ActionView, Overview } from '../../../shared/api.ts';
import { toolOf } from '../../../shared/permissions/prompt.ts';
import { visible } from '../../../shared/text.ts';
import { ActionFields } from '../../../shared/ui/action-fields.tsx';
import { Decision } from './decision.tsx';

interface Props {
  action: ActionView;
  overview: Overview;
}

/** One call that an agent waits to make. It has no shortcut keys, as one prompt can replace another at any moment. */
export function PermissionPrompt({ action, overview }: Props) {
  return (
    <section class="permission" aria-label="Permission prompt">
      <div class="card-body">
        <ActionFields action={action} />
      </div>
      <footer class="card-foot">
        <p class="muted">
          Allow this {visible(toolOf(action))} call, once? You can also answer in the agent's terminal.
        </p>
        <Decision action={action} resumable={false} overview={overview} leading={false} />
      </footer>
    </section>
  );
}
