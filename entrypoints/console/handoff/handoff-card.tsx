import { ArrowRight } from 'lucide-preact';
import { useState } from 'preact/hooks';
import type { Overview, SessionDetail } from '../../../shared/api.ts';
import type { HandoffView } from '../../../shared/handoffs/handoff.ts';
import { sameModel } from '../../../shared/sessions/models.ts';
import { visible } from '../../../shared/text.ts';
import { agentName } from '../../../shared/ui/format.ts';
import { Notice } from '../../../shared/ui/notice.tsx';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import './handoff.css';
import { ProposeButton } from './choices.tsx';
import { HandoffEditor } from './handoff-editor.tsx';
import { NextStep } from './next-step.tsx';
import { Preview } from './preview.tsx';
import { Stages } from './stages.tsx';
import { HandoffBadge } from './standing.tsx';
import { isChoosing, isEditable } from './target.ts';

function Switch({ detail, handoff, overview }: { detail: SessionDetail; handoff: HandoffView; overview: Overview }) {
  const { from, target, when, transfer } = handoff;
  const own = detail.session.source;
  const other = detail.routes.find(({ id, source }) => id === target && source !== own)?.source;
  const stays = !other && sameModel(from, target) && (when === 'at_reset' || transfer !== null);
  const remark = [stays && transfer && 'with the conversation cut down', when === 'at_reset' && 'at the reset'];
  return (
    <p class="switch">
      {!stays && (
        <>
          <span class="muted">
            {other && <small>{agentName(overview.sources, own)}</small>}
            <code>{visible(from ?? 'unknown model')}</code>
          </span>
          <ArrowRight aria-label="to" />
        </>
      )}
      <span>
        {other && <small>{agentName(overview.sources, other)}</small>}
        <code>{visible(target)}</code>
      </span>
      <span class="muted">{remark.filter(Boolean).join(', ')}</span>
    </p>
  );
}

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
          <HandoffBadge handoff={handoff} />
        </div>
        <p class="truncate faint" title={handoff.id}>
          Revision {handoff.revision} · by {visible(handoff.proposed_by)} · <RelativeTime at={handoff.created_at} />
        </p>
      </header>
      <div class="card-body">
        <Switch detail={detail} handoff={handoff} overview={overview} />
        <Stages handoff={handoff} />
        {isEditable(handoff) ? (
          <Preview handoff={handoff} />
        ) : (
          <details class="past-terms">
            <summary>What was proposed</summary>
            <Preview handoff={handoff} />
          </details>
        )}
        {isEditable(handoff) && (
          <HandoffEditor
            detail={detail}
            handoff={handoff}
            sources={overview.sources}
            draft={noteDraft}
            unsaved={unsaved}
            onDraft={setNoteDraft}
          />
        )}
      </div>
      <footer class="card-foot stack">
        <NextStep detail={detail} handoff={handoff} overview={overview} held={unsaved || isChoosing(detail.session)} />
      </footer>
    </section>
  );
}
