import { FlaskConical, PanelsTopLeft, Search } from 'lucide-preact';
import { Refusal } from '../../shared/refusal.ts';
import { Button } from '../../shared/ui/button.tsx';
import { SESSIONS_HREF } from '../../shared/ui/console-links.ts';
import { attempt, Toast } from '../../shared/ui/toast.tsx';
import { link } from '../extension/link.ts';
import { activeTabId, openConsole, openHarness, togglePalette } from '../extension/tabs.ts';

async function openPalette(): Promise<void> {
  const tabId = await activeTabId();
  if (tabId === undefined) return;
  await togglePalette(tabId).catch(() => {
    throw new Refusal('NO_ACCESS', 'The palette cannot open on this page.', 'The browser keeps extensions out of it.');
  });
  close();
}

export function Header() {
  const current = link.value;
  return (
    <header class="popup-head row">
      <img src="/icon/48.png" alt="" width={20} height={20} />
      <h1>Bridgedeck</h1>
      <Button look="quiet" label="Command palette" onPress={() => attempt(openPalette())}>
        <Search />
      </Button>
      <Button
        look="quiet"
        label="Check this page's WebMCP tools"
        onPress={async () => openHarness(await activeTabId())}
      >
        <FlaskConical />
      </Button>
      {current?.stage.is === 'paired' && (
        <Button look="quiet" label="Open the console" onPress={() => attempt(openConsole(current, SESSIONS_HREF))}>
          <PanelsTopLeft />
        </Button>
      )}
      <Toast />
    </header>
  );
}
