import '../../shared/ui/base.css';
import '../../shared/ui/layout.css';
import './harness.css';
import { signal } from '@preact/signals';
import { PanelsTopLeft } from 'lucide-preact';
import { render } from 'preact';
import { browser } from 'wxt/browser';
import { createResource } from '../../shared/client/resource.ts';
import { label, visible } from '../../shared/text.ts';
import { Select } from '../../shared/ui/select.tsx';
import { Empty } from '../../shared/ui/states.tsx';
import { loadLink } from '../extension/link.ts';
import { fromOwnPages, onMessage } from '../extension/messages.ts';
import { Inspection, type Target } from './inspection.tsx';

/** The browser gives a tab's address only where the extension has access to it. */
async function reachableTabs(): Promise<Target[]> {
  const all = await browser.tabs.query({});
  return all.flatMap(({ id, url, title = '' }) =>
    id !== undefined && url?.startsWith('http') ? [{ id, url, title }] : [],
  );
}

const tabs = createResource(reachableTabs);
const chosenId = signal(Number(new URLSearchParams(location.search).get('tab')));

function choose(select: HTMLSelectElement) {
  chosenId.value = Number(select.value);
}

function Harness() {
  if (!tabs.data.value) return null;
  // Never another tab in its place: a call meant for one site must not go to the next.
  const tab = tabs.data.value.find(({ id }) => id === chosenId.value);
  return (
    <main class="page">
      <header class="page-head">
        <div>
          <h1>WebMCP harness</h1>
          <p class="muted">What a page offers to browser agents. Nothing is called until you ask.</p>
        </div>
        <Select label="Tab" value={String(tab?.id ?? '')} onPick={choose}>
          {!tab && <option value="">Choose a tab</option>}
          {tabs.data.value.map(({ id, url, title }) => (
            <option key={id} value={id}>
              {new URL(url).host} · {visible(label(title, 60))}
            </option>
          ))}
        </Select>
      </header>
      {tab ? (
        <Inspection key={`${tab.id} ${new URL(tab.url).origin}`} tab={tab} />
      ) : (
        <Empty icon={PanelsTopLeft} title="Choose a tab">
          <p>Tabs on localhost are always listed. To add any other, go to it and press the Bridgedeck button.</p>
        </Empty>
      )}
    </main>
  );
}

onMessage('linkChanged', fromOwnPages(loadLink));
for (const event of [browser.tabs.onUpdated, browser.tabs.onRemoved, browser.tabs.onActivated]) {
  event.addListener(() => void tabs.reload());
}
loadLink();
tabs.reload();
render(<Harness />, document.body);
