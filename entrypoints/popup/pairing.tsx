import { useEffect, useState } from 'preact/hooks';
import { DEFAULT_PORT } from '../../shared/api.ts';
import { Button } from '../../shared/ui/button.tsx';
import { CopyableCommand } from '../../shared/ui/copy.tsx';
import { attempt } from '../../shared/ui/toast.tsx';
import { link, type Stage, saveLink } from '../extension/link.ts';
import { connectTo } from '../extension/pairing.ts';
import { consolePort } from '../extension/tabs.ts';

const INTRODUCTION = 'See when an agent is stuck, and approve what continues it. You confirm once, in the terminal.';

/** Nothing is sent to any port until the person presses Connect. */
export function PairForm({ title = 'Pair this browser', reason = INTRODUCTION }) {
  const [typed, setTyped] = useState<string>();
  const [found, setFound] = useState<number>();
  useEffect(() => void consolePort().then(setFound), []);
  const port = typed ?? String(found ?? link.value?.port ?? DEFAULT_PORT);

  return (
    <form
      class="pairing"
      onSubmit={(event) => {
        event.preventDefault();
        attempt(connectTo(Number(port)));
      }}
    >
      <h2>{title}</h2>
      <p class="muted">{reason}</p>
      <label class="field" for="port">
        <span>The relay's port</span>
      </label>
      <div class="row">
        <input
          id="port"
          type="number"
          min={1}
          max={65535}
          required
          value={port}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <button type="submit" class="button primary">
          Connect
        </button>
      </div>
      <p class="faint">
        It is in the address that <code>bridgedeck</code> prints when it starts.
      </p>
    </form>
  );
}

export function Asked({ stage }: { stage: Extract<Stage, { is: 'asked' }> }) {
  return (
    <div class="pairing">
      <h2>Confirm in the terminal</h2>
      <p class="muted">Say yes only if it shows this code. You can close this popup meanwhile.</p>
      <p class="pairing-code">{stage.code}</p>
      <p class="faint">If the relay's terminal is not asking, run:</p>
      <CopyableCommand command={stage.command} />
      <div class="row">
        <Button onPress={() => saveLink(null)}>Cancel</Button>
      </div>
    </div>
  );
}
