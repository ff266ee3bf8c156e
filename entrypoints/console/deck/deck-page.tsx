import { Download, FolderGit2 } from 'lucide-preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import type { Overview } from '../../../shared/api.ts';
import type { JournalEvent } from '../../../shared/events.ts';
import { needsAttention } from '../../../shared/sessions/attention.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { CopyableCommand } from '../../../shared/ui/copy.tsx';
import { download } from '../../../shared/ui/download.ts';
import { Notice } from '../../../shared/ui/notice.tsx';
import { Select } from '../../../shared/ui/select.tsx';
import { attempt } from '../../../shared/ui/toast.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { PageHead } from '../parts/page-head.tsx';
import { relay } from '../relay/client.ts';
import { changesCosts, changesDeck, type ListedProject, openDecisions } from '../relay/deck.ts';
import { ChatPane } from './chat.tsx';
import './deck.css';
import type { Resource } from '../../../shared/client/resource.ts';
import { useKeptCurrent } from '../relay/live.ts';
import { type Screen, theScreen } from './screen.ts';
import { useChat } from './use-chat.ts';
import { ViewscreenPane } from './viewscreen.tsx';

function Head({ projects, screen }: { projects: ListedProject[]; screen: Screen }) {
  const { project } = screen.wanted.value;
  const only = projects.length === 1 ? projects[0]?.id : undefined;
  const exported = project || only;
  async function save(name: string, route: string) {
    download(name, await relay.file(`deck/projects/${encodeURIComponent(exported ?? '')}/${route}`));
  }
  return (
    <div class="deck-tools row">
      <Select label="Project" value={project} onPick={({ value }) => screen.ask({ project: value })}>
        <option value="">All projects</option>
        {projects.map(({ id, name }) => (
          <option key={id} value={id}>
            {visible(name)}
          </option>
        ))}
      </Select>
      {exported && (
        <>
          <Button onPress={() => attempt(save('BRIDGE.md', 'bridge.md'))}>
            <Download />
            BRIDGE.md
          </Button>
          <Button onPress={() => attempt(save(`${exported}.json`, 'export'))}>
            <Download />
            JSON
          </Button>
        </>
      )}
    </div>
  );
}

interface Props {
  overview: Overview;
  projects: ListedProject[];
  screen: Screen;
}

function Panes({ overview, projects, screen }: Props) {
  const chat = useChat(screen);
  const inScope = projects.filter(({ id }) => [id, ''].includes(screen.wanted.value.project));
  const waiting = openDecisions(inScope);
  return (
    <div class="deck">
      <ChatPane chat={chat} overview={overview} onRedraw={(plan) => screen.ask({ plan })} />
      <div class="page">
        {' '}
        {!projects.length && (
          <Notice icon={FolderGit2}>
            <p>
              <strong>No projects yet.</strong> Run this in a repository, and the agents there can report in.
            </p>
            <CopyableCommand command={`${overview.command} projects add`} />
          </Notice>
        )}
        <ViewscreenPane screen={screen} waiting={waiting} onSay={chat.say} />
      </div>
    </div>
  );
}

const changesAnAction = ({ category, kind }: JournalEvent) => category === 'decision' && kind !== 'chat_turn';

interface PageProps {
  overview: Overview;
  listed: Resource<ListedProject[]>;
  /** A filter line from the address. */
  linked: string | null;
}

export function DeckPage({ overview, listed, linked }: PageProps) {
  const screen = theScreen();
  useKeptCurrent(screen.drawing, (event) => changesDeck(event) || changesCosts(event) || changesAnAction(event));
  // A view can list the stopped sessions, and no event marks the end of a wait.
  const stopped = overview.sessions
    .filter(needsAttention)
    .map(({ key, status }) => `${key} ${status}`)
    .join();
  const lastStopped = useRef(stopped);
  useEffect(() => {
    if (stopped !== lastStopped.current) screen.drawing.reload();
    lastStopped.current = stopped;
  }, [stopped]);
  const projects = listed.data.value ?? [];
  useLayoutEffect(() => {
    if (linked) screen.ask({ plan: linked, project: '' });
  }, [linked]);
  const isGone =
    listed.data.value && screen.wanted.value.project && !projects.some(({ id }) => id === screen.wanted.value.project);
  useEffect(() => {
    if (isGone) screen.ask({ project: '' });
  }, [isGone]);
  return (
    <div class="page deck-page">
      <PageHead title="Deck" about="What exists, what it cost, and what waits for you.">
        {projects.length > 0 && <Head projects={projects} screen={screen} />}
      </PageHead>
      <Loaded from={listed}>{() => <Panes overview={overview} projects={projects} screen={screen} />}</Loaded>
    </div>
  );
}
