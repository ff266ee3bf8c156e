import '../../shared/ui/base.css';
import '../../shared/ui/layout.css';
import './palette-frame.css';
import { signal } from '@preact/signals';
import { render } from 'preact';
import { useState } from 'preact/hooks';
import { browser } from 'wxt/browser';
import type { Overview } from '../../shared/api.ts';
import { sleep } from '../../shared/client/resource.ts';
import { visible } from '../../shared/text.ts';
import { Dialog } from '../../shared/ui/dialog.tsx';
import { Palette } from '../../shared/ui/palette.tsx';
import { sendMessage } from '../extension/messages.ts';
import { listTools, type PageTool } from '../extension/page-tools.ts';
import { ToolBadge, ToolForm } from '../extension/tool-form.tsx';
import { useUsableMark } from '../extension/usable.ts';
import { commandItems, relayItems, toolItem } from './items.ts';

/** It waits this long for the approvals and sessions, so that they are at the top from the start. */
const PATIENCE_MS = 100;

const tabId = signal<number>();
const overview = signal<Overview | null>(null);
const tools = signal<PageTool[]>([]);
/** New for each opening, and undefined while hidden. */
const opening = signal<symbol>();

// Through the worker, as a public page may not reach the loopback interface.
async function loadOverview() {
  overview.value = await sendMessage('overview');
}

async function loadTools() {
  tabId.value ??= (await browser.tabs.getCurrent())?.id;
  if (tabId.value !== undefined) tools.value = await listTools(tabId.value).catch(() => []);
}

async function open() {
  opening.value = undefined;
  loadTools();
  await Promise.race([loadOverview(), sleep(PATIENCE_MS)]);
  opening.value = Symbol();
}

function hide() {
  opening.value = undefined;
  if (tabId.value !== undefined) sendMessage('hidePalette', undefined, { tabId: tabId.value, frameId: 0 });
}

function Opened() {
  const [tool, setTool] = useState<PageTool>();
  useUsableMark(overview.value !== null);
  if (tool && tabId.value !== undefined) {
    return (
      <Dialog label={tool.name} class="tool-dialog" onClose={() => setTool(undefined)}>
        <header class="card-head">
          <h2 class="truncate">{visible(tool.name)}</h2>
          <ToolBadge tool={tool} />
          <kbd>Esc</kbd>
        </header>
        <div class="card-body">
          <ToolForm tabId={tabId.value} tool={tool} />
        </div>
      </Dialog>
    );
  }
  const items = [
    ...(overview.value ? relayItems(overview.value) : []),
    ...tools.value.map((each) => toolItem(each, () => setTool(each))),
    ...commandItems(overview.value !== null, tabId.value),
  ];
  return <Palette items={items} onClose={hide} />;
}

function Frame() {
  return opening.value ? <Opened key={opening.value} /> : null;
}

// The frame is kept between uses, and the content script says when it is on show again.
addEventListener('message', open);
open();
render(<Frame />, document.body);
