import { useSignal } from '@preact/signals';
import { SquareTerminal } from 'lucide-preact';
import type { ActionView } from '../../shared/api.ts';
import { visible } from '../../shared/text.ts';
import { Button } from '../../shared/ui/button.tsx';
import { Fields } from '../../shared/ui/fields.tsx';
import { attempt } from '../../shared/ui/toast.tsx';
import type { Host } from './host/host.ts';

const NAME = 'simulated';

/**
 * What the terminal should ask about: a press of Approve first, else a new proposal if `unprompted`.
 * The relay's own proposals wait for a press, or the demo would open on three questions.
 */
export function useQuestion({ gateway, world }: Host, unprompted: boolean) {
  const passedOver = useSignal<string[]>([]);
  const presses = world.value.events.filter(({ kind }) => kind === 'approval_requested');
  // Another press of Approve asks again.
  const keyOf = ({ id, digest }: ActionView) =>
    `${digest} ${presses.findLast(({ data }) => data?.action_id === id)?.id}`;
  const open = gateway.pending().filter((action) => !passedOver.value.includes(keyOf(action)));
  const action =
    open.findLast(({ requested }) => requested) ??
    open.findLast(({ announce, proposer }) => unprompted && announce && proposer !== 'relay');

  function passOver() {
    if (action) passedOver.value = [...passedOver.value, keyOf(action)];
  }
  return { action, passOver };
}

interface Props {
  host: Host;
  action: ActionView;
  onPassOver?(): void;
}

/** Stands in for the approver. Its answer goes to the same gateway as a real terminal's. */
export function Terminal({ host: { gateway }, action, onPassOver }: Props) {
  const { id, revision, digest, title, fields } = action;
  const intent = action.requested ?? 'approve';
  const approve = () =>
    gateway.approve(id, { revision, digest, intent }, NAME, () => ({ kind: 'terminal', name: NAME }));
  return (
    <section class="demo-screen" aria-label="Simulated terminal" data-action={id} data-revision={revision}>
      <header>
        <SquareTerminal />
        <p role="alert">
          <strong>Simulated terminal.</strong> The real one is outside the page, where no browser agent can answer.
        </p>
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
      <div class="demo-output stack" tabIndex={0}>
        <strong>{visible(title)}</strong>
        <Fields fields={fields} />
      </div>
      <footer class="row wrap">
        <code>{intent === 'approve' ? 'Approve?' : 'Approve and resume?'}</code>
        <Button look="primary" onPress={() => attempt(approve())}>
          Yes
        </Button>
        <Button onPress={() => attempt(gateway.reject(`terminal:${NAME}`, id, true))}>No</Button>
        {onPassOver && (
          <Button look="quiet" onPress={onPassOver}>
            Later
          </Button>
        )}
      </footer>
    </section>
  );
}
