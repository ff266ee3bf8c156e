import { SquareTerminal } from 'lucide-preact';
import { useEffect, useState } from 'preact/hooks';
import type { SignInRequest } from '../../../shared/api.ts';
import { problemOf } from '../../../shared/client/connection.ts';
import { Refusal } from '../../../shared/refusal.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { MatchingCode } from '../parts/matching-code.tsx';
import { relay } from '../relay/client.ts';
import { signIn, signInProblem } from './link.ts';
import { OwnCommand } from './own-command.tsx';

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

export function AskTerminal({ leading }: { leading: boolean }) {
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
      <Button look={leading ? 'primary' : 'plain'} onPress={ask}>
        <SquareTerminal />
        Ask the terminal
      </Button>
    );
  }
  return (
    <MatchingCode code={request.code} onCancel={() => setRequest(undefined)}>
      <OwnCommand words={`approve ${request.id}`} />
    </MatchingCode>
  );
}
