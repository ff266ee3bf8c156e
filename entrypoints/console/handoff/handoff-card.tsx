import { ArrowRight } from 'lucide-preact';
import { useState } from 'preact/hooks';
import type { Overview, SessionDetail } from '../../../shared/api.ts';
import type { HandoffStatus } from '../../../shared/handoffs/handoff.ts';
import { visible } from '../../../shared/text.ts';
import { Badge, type Tone } from '../../../shared/ui/badge.tsx';
import { sentenceCase } from '../../../shared/ui/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Fields } from '../parts/fields.tsx';
import { Notice } from '../parts/notice.tsx';
import './handoff.css';
import { HandoffEditor } from './handoff-editor.tsx';
import { NextStep, ProposeButton } from './next-step.tsx';
import { Stages } from './stages.tsx';
import { isEditable } from './target.ts';

const TONES: Partial<Record<HandoffStatus, Tone>> = {
  pending_approval: 'warning',
  approved: 'info',
  executed: 'info',
  scheduled: 'info',
  launched: 'info',
  verified: 'good',
  failed: 'danger',
};

export function HandoffCard({ detail, overview }: { detail: SessionDetail; overview: Overview }) {
  // Kept here, so that it outlives a proposal that is replaced while the person types.
  const [noteDraft, setNoteDraft] = useState<string>();
  const { handoff, advice } = detail;

  if (!handoff) {
    if (!advice?.target) return null;
    return (
      <Notice>
        <p>{visible(advice.message)}</p>
        <ProposeButton detail={detail} label="Propose a handoff" />
      </Notice>
    );
  }

  const unsaved = noteDraft !== undefined && noteDraft !== handoff.note;
  return (
    <section class="card handoff" aria-label="Handoff">
      <header class="card-head">
        <div class="row">
          <h2>Handoff</h2>
          <Badge tone={TONES[handoff.status]}>{sentenceCase(handoff.status)}</Badge>
        </div>
        <p class="truncate faint" title={handoff.id}>
          Revision {handoff.revision} · by {visible(handoff.proposed_by)} · <RelativeTime at={handoff.created_at} />
        </p>
      </header>
      <div class="card-body">
        <p class="switch">
          <code class="muted">{visible(handoff.from ?? 'unknown model')}</code>
          <ArrowRight aria-label="to" />
          <code>{visible(handoff.target)}</code>
        </p>
        <Stages status={handoff.status} />
        {isEditable(handoff) ? (
          <Fields fields={handoff.preview} />
        ) : (
          <details class="past-terms">
            <summary>What was proposed</summary>
            <Fields fields={handoff.preview} />
          </details>
        )}
        {isEditable(handoff) && (
          <HandoffEditor detail={detail} handoff={handoff} draft={noteDraft} unsaved={unsaved} onDraft={setNoteDraft} />
        )}
      </div>
      <footer class="card-foot stack">
        <NextStep detail={detail} handoff={handoff} overview={overview} unsaved={unsaved} />
      </footer>
    </section>
  );
}
