import { CopyableCommand } from '../../../shared/ui/copy.tsx';

/** The relay's exact command can hold a path, which a page that is not signed in is not told. */
export function OwnCommand({ words }: { words: string }) {
  return (
    <>
      <CopyableCommand command={`bridgedeck ${words}`} />
      <p class="faint small-print">
        In a checkout: <code>node bin/bridgedeck.js {words}</code>
      </p>
    </>
  );
}
