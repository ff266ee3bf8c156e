import { KeyRound } from 'lucide-preact';
import { Button } from '../../../shared/ui/button.tsx';
import { signIn } from './link.ts';

export function PasskeySignIn() {
  return (
    <Button look="primary" onPress={() => signIn(async () => (await import('../relay/passkeys.ts')).tokenByPasskey())}>
      <KeyRound />
      Sign in with a passkey
    </Button>
  );
}
