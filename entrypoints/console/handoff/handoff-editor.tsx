import { ChevronDown } from 'lucide-preact';
import { useLayoutEffect } from 'preact/hooks';
import type { HandoffDetail, SessionDetail } from '../../../shared/api.ts';
import { objection } from '../../../shared/handoffs/routes.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { attempt } from '../parts/toast.tsx';
import { relay } from '../relay/client.ts';
import { BILLING_WORDS } from '../session/session-facts.tsx';
import { chooseTarget } from './target.ts';

interface Props {
  detail: SessionDetail;
  handoff: HandoffDetail;
  draft: string | undefined;
  unsaved: boolean;
  onDraft(draft: string | undefined): void;
}

function TargetField({ detail, handoff }: Pick<Props, 'detail' | 'handoff'>) {
  async function choose(select: HTMLSelectElement) {
    const route = detail.routes.find(({ id }) => id === select.value);
    if (route && !(await chooseTarget(detail, route))) select.value = handoff.target;
  }
  return (
    <label class="field target-field">
      <span>Target</span>
      <select value={handoff.target} onChange={(event) => choose(event.currentTarget)}>
        {detail.routes.map((route) => (
          <option key={route.id} value={route.id} disabled={Boolean(objection(route, true))}>
            {visible(route.id)}
            {route.needs_opt_in && ` (${BILLING_WORDS[route.billing]})`}
          </option>
        ))}
      </select>
      <ChevronDown />
    </label>
  );
}

export function HandoffEditor({ detail, handoff, draft, unsaved, onDraft }: Props) {
  // The draft gives way only once the relay shows it, so the field never flashes the old note.
  useLayoutEffect(() => {
    if (draft?.trim() === handoff.note.trim()) onDraft(undefined);
  }, [handoff.revision]);

  return (
    <div class="handoff-editor">
      <TargetField detail={detail} handoff={handoff} />
      <label class="field">
        <span>Note to the agent</span>
        <textarea
          rows={1}
          placeholder="Optional"
          value={draft ?? handoff.note}
          onInput={(event) => onDraft(event.currentTarget.value)}
        />
      </label>
      {unsaved && (
        <div class="row wrap">
          <Button onPress={() => attempt(relay.edit(handoff.id, handoff.revision, { note: draft }))}>Save note</Button>
          <Button look="quiet" onPress={() => onDraft(undefined)}>
            Discard
          </Button>
          <span class="faint">
            {handoff.status === 'approved' ? 'Saving voids the approval.' : 'Save or discard it before you approve.'}
          </span>
        </div>
      )}
    </div>
  );
}
