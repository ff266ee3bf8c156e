import { useState } from 'preact/hooks';
import { Refusal } from '../../../shared/refusal.ts';
import { ProblemNotice } from '../../../shared/ui/notice.tsx';
import logo from '../logo.svg';
import { relay } from '../relay/client.ts';
import { useLive } from '../relay/live.ts';
import { AskTerminal } from './ask-terminal.tsx';
import { Destination } from './destination.tsx';
import { OwnCommand } from './own-command.tsx';
import { PasskeySignIn } from './passkey-sign-in.tsx';
import './gate.css';
import { redeeming, signIn, signInProblem } from './link.ts';

async function checked(token: string): Promise<string> {
  if (!/^[!-~]+$/.test(token)) {
    throw new Refusal('INVALID_INPUT', 'That is not a token.', 'A token is one word of plain ASCII.');
  }
  await relay.checkToken(token);
  return token;
}

function PasteToken() {
  const [pasted, setPasted] = useState('');
  function submit(event: Event) {
    event.preventDefault();
    signIn(() => checked(pasted.trim()));
  }
  return (
    <form class="field" onSubmit={submit}>
      <label for="token">Or paste a token</label>
      <div class="row">
        <input
          id="token"
          type="password"
          autocomplete="off"
          required
          value={pasted}
          onInput={(event) => setPasted(event.currentTarget.value)}
        />
        <button type="submit" class="button">
          Connect
        </button>
      </div>
    </form>
  );
}

function Ways() {
  const passkey = useLive(relay.signInWays, () => false).data.value?.passkey ?? false;
  return (
    <div class="stack ways">
      {passkey && <PasskeySignIn />}
      <AskTerminal leading={!passkey} />
    </div>
  );
}

export function Gate() {
  if (redeeming.value) {
    return (
      <main class="gate">
        <p class="faint" role="status">
          Signing in…
        </p>
      </main>
    );
  }
  return (
    <main class="gate">
      <header>
        <img src={logo} alt="" width={40} height={40} />
        <h1>Connect to Bridgedeck</h1>
        <p class="muted">Sign this tab in to the relay on your machine.</p>
      </header>
      <div class="card">
        {signInProblem.value && <ProblemNotice problem={signInProblem.value} />}
        <Ways />
        <hr />
        <div class="field">
          <p>Or open a signed-in link</p>
          <OwnCommand words="open" />
          <p class="faint small-print">A paired extension opens one too, from its popup.</p>
        </div>
        <PasteToken />
        <hr />
        <Destination />
      </div>
      <p class="faint">The token stays in this tab's memory, so a reload asks again.</p>
    </main>
  );
}
