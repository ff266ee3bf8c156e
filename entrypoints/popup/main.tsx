import '../../shared/ui/base.css';
import '../../shared/ui/layout.css';
import './popup.css';
import { render } from 'preact';
import { pressAdvertised } from '../../shared/ui/keys.ts';
import { link, loadLink } from '../extension/link.ts';
import { fromOwnPages, onMessage, sendMessage } from '../extension/messages.ts';
import { Header } from './header.tsx';
import { Paired } from './paired.tsx';
import { Asked, PairForm } from './pairing.tsx';

function Content() {
  const current = link.value;
  if (current === undefined) return null;
  if (current === null) return <PairForm />;
  const { stage } = current;
  if (stage.is === 'asked') return <Asked stage={stage} />;
  if (stage.is === 'ended') return <PairForm title="Pair this browser again" reason={stage.reason} />;
  return <Paired key={`${current.id} ${current.port}`} link={current} />;
}

onMessage('linkChanged', fromOwnPages(loadLink));
addEventListener('keydown', pressAdvertised);
document.body.classList.toggle('in-tab', location.search === '?tab');
loadLink();
// It wakes a sleeping worker, whose badge would otherwise lag behind this page.
sendMessage('overview');

render(
  <>
    <Header />
    <Content />
  </>,
  document.body,
);
