import type { Overview } from '../../../shared/api.ts';
import { hasPasskey } from '../../../shared/approvals/approvers.ts';
import { RequestCard } from '../sessions/cards.tsx';
import './access.css';
import { AddPasskey } from './add-passkey.tsx';
import { ApproverList } from './approver-list.tsx';
import { ExtensionGuide } from './extension-guide.tsx';
import { RevokeEverything } from './revoke-everything.tsx';

/** No enrolment is among them: someone else's code on this page would pass for the person's own. */
const KINDS_DECIDED_HERE = ['unenrol', 'unpause'];

export function AccessPage({ overview }: { overview: Overview }) {
  const requests = overview.actions.filter(({ kind }) => KINDS_DECIDED_HERE.includes(kind));
  return (
    <div class="page">
      <header class="page-head">
        <div>
          <h1>Access</h1>
          <p class="muted">
            Who can approve. A click in this page never does, as a browser agent can click too. Tier 1 is reversible;
            tier 2 touches money, production or deletion.
          </p>
        </div>
      </header>
      {requests.map((action, place) => (
        <RequestCard key={action.id} action={action} overview={overview} leading={place === 0} />
      ))}
      <ApproverList overview={overview} />
      <div class="access-setup">
        {overview.may_control && <AddPasskey further={hasPasskey(overview.approvers)} />}
        <ExtensionGuide />
      </div>
      {overview.may_control && <RevokeEverything />}
    </div>
  );
}
