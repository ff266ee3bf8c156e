import type { SourceStatus } from '../../../shared/api.ts';
import type { SessionView } from '../../../shared/sessions/view.ts';
import { visible } from '../../../shared/text.ts';
import { agentName, BILLING_WORDS } from '../../../shared/ui/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { ContextMeter } from '../parts/context-meter.tsx';
import { Facts, literal } from '../parts/facts.tsx';
import { Panel } from '../parts/panel.tsx';

export function SessionFacts({ session, sources }: { session: SessionView; sources: SourceStatus[] }) {
  const facts = {
    Agent: agentName(sources, session.source),
    ...(session.profile && { Profile: literal(session.profile) }),
    Model: literal(session.active_model),
    Account: visible([session.active_provider, BILLING_WORDS[session.billing]].filter(Boolean).join(', ')),
    Context: <ContextMeter session={session} />,
    Directory: literal(session.workdir),
    Session: literal(session.id),
    Updated: <RelativeTime at={session.updated_at} />,
  };
  return (
    <Panel title="Details">
      <Facts of={facts} />
    </Panel>
  );
}
