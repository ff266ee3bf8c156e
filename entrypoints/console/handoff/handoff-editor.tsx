import { useLayoutEffect } from 'preact/hooks';
import type { HandoffDetail, SessionDetail, SourceStatus } from '../../../shared/api.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { attempt } from '../../../shared/ui/toast.tsx';
import { relay } from '../relay/client.ts';
import { Reading, TargetSelect } from './choices.tsx';

interface Props {
  detail: SessionDetail;
  handoff: HandoffDetail;
  sources: SourceStatus[];
  draft: string | undefined;
  unsaved: boolean;
  onDraft(draft: string | undefined): void;
}

export function HandoffEditor({ detail, handoff, sources, draft, unsaved, onDraft }: Props) {
  // The draft gives way only once the relay shows it, so the field never flashes the old note.
  useLayoutEffect(() => {
    if (draft?.trim() === handoff.note.trim()) onDraft(undefined);
  }, [handoff.revision]);

  return (
    <div class="handoff-editor">
      <div class="field">
        <span>Target</span>
        <TargetSelect
          label="Target"
          session={detail.session}
          handoff={handoff}
          routes={detail.routes}
          sources={sources}
        />
      </div>
      <label class="field">
        <span>Note to the agent</span>
        <textarea
          rows={1}
          placeholder="Optional"
          value={draft ?? handoff.note}
          onInput={(event) => onDraft(event.currentTarget.value)}
        />
      </label>
      <Reading session={detail.session} />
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
