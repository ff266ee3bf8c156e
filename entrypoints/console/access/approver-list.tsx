import { KeyRound, Puzzle, SquareTerminal } from 'lucide-preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { APPROVER_NAME_LIMIT, type ApproverView, type Overview } from '../../../shared/api.ts';
import { visible } from '../../../shared/text.ts';
import { Badge } from '../../../shared/ui/badge.tsx';
import { Button } from '../../../shared/ui/button.tsx';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { attempt } from '../../../shared/ui/toast.tsx';
import { relay } from '../relay/client.ts';

const LOOK = {
  passkey: { icon: KeyRound, about: 'Passkey · tiers 1 and 2' },
  extension: { icon: Puzzle, about: 'Extension · tier 1' },
};

function RenameForm({ approver, onDone }: { approver: ApproverView; onDone(): void }) {
  const [name, setName] = useState(approver.name);
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.select(), []);

  async function save(event: Event) {
    event.preventDefault();
    if (await attempt(relay.renameApprover(approver.id, name))) onDone();
  }
  return (
    <form class="row" onSubmit={save}>
      <input
        ref={input}
        aria-label="New name"
        required
        maxLength={APPROVER_NAME_LIMIT}
        value={name}
        onInput={(event) => setName(event.currentTarget.value)}
      />
      <button type="submit" class="button plain">
        Save
      </button>
      <Button look="quiet" onPress={onDone}>
        Cancel
      </Button>
    </form>
  );
}

function Row({ approver }: { approver: ApproverView }) {
  const [renaming, setRenaming] = useState(false);
  const { icon: Icon, about } = LOOK[approver.kind];
  const name = visible(approver.name);
  return (
    <li class="approver">
      <Icon />
      {renaming ? (
        <RenameForm approver={approver} onDone={() => setRenaming(false)} />
      ) : (
        <>
          <div>
            <strong>{name}</strong>
            <p class="faint">
              {about} · added <RelativeTime at={approver.created_at} />
            </p>
          </div>
          <div class="row">
            <Button look="quiet" label={`Rename ${name}`} onPress={() => setRenaming(true)}>
              Rename
            </Button>
            <Button label={`Remove ${name}`} onPress={() => attempt(relay.removeApprover(approver.id))}>
              Remove
            </Button>
          </div>
        </>
      )}
    </li>
  );
}

export function ApproverList({ overview: { approvers, terminal_attached } }: { overview: Overview }) {
  return (
    <ul class="card rows" aria-label="Approvers">
      <li class="approver">
        <SquareTerminal />
        <div>
          <strong>Terminal</strong>
          <p class="faint">Tier 1 and new approvers</p>
        </div>
        {terminal_attached ? <Badge tone="good">Attached</Badge> : <Badge>Not attached</Badge>}
      </li>
      {approvers.map((approver) => (
        <Row key={approver.id} approver={approver} />
      ))}
    </ul>
  );
}
