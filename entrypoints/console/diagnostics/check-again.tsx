import { RefreshCw } from 'lucide-preact';
import { Button } from '../../../shared/ui/button.tsx';
import { attempt } from '../../../shared/ui/toast.tsx';
import { bridge } from '../relay/bridge.ts';

/** The relay remembers what each CLI said of its login. This has it ask them anew. */
export function CheckAgain({ reload }: { reload(): Promise<void> }) {
  return (
    <Button onPress={() => attempt(bridge.status(true).then(reload))}>
      <RefreshCw />
      Check again
    </Button>
  );
}
