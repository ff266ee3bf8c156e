import { SquareTerminal } from 'lucide-preact';
import { useEffect, useState } from 'preact/hooks';
import type { SignInRequest } from '../../../shared/api.ts';
import { problemOf } from '../../../shared/client/connection.ts';
import { Refusal } from '../../../shared/refusal.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { CopyableCommand } from '../../../shared/ui/copy.tsx';
import { relay } from '../relay/client.ts';
import { signIn, signInProblem } from './link.ts';

/** Yields nothing if the person gives up first. */
async function tokenFor(request: SignInRequest, signal: AbortSignal): Promise<string | undefined> {
  try {
    for (;;) {
      const { status, token } = await relay.awaitSignIn(request, signal);
      if (token) return token;
      if (status === 'pending') continue;
      const message = status === 'rejected' ? 'The request was rejected.' : 'The request has expired.';
      throw new Refusal('NOT_CONNECTED', message, 'You can ask again.');
    }
  } catch (error) {
    if (signal.aborted) return undefined;
    throw error;
  }
}

export function AskTerminal() {
  const [request, setRequest] = useState<SignInRequest>();
  useEffect(() => {
    if (!request) return;
    const cancelled = new AbortController();
    signIn(() => tokenFor(request, cancelled.signal)).then(() => setRequest(undefined));
    return () => cancelled.abort();
  }, [request]);

  const ask = () =>
    relay.requestSignIn().then(setRequest, (error) => {
      signInProblem.value = problemOf(error);
    });

  if (!request) {
    return (
      <Button look="primary" onPress={ask}>
        <SquareTerminal />
        Ask the terminal
      </Button>
    );
  }
  return (
    <div class="stack" role="status">
      <p class="muted">Approve in the relay's terminal if it shows this code.</p>
      <code class="matching-code">{request.code}</code>
      <p class="muted">If no terminal asks you, run:</p>
      <CopyableCommand command={request.command} />
      <Button look="quiet" onPress={() => setRequest(undefined)}>
        Cancel
      </Button>
    </div>
  );
}
