import '../../shared/jitless.ts';
import '../../shared/ui/base.css';
import '../console/parts/parts.css';
import { effect } from '@preact/signals';
import { render } from 'preact';
import { messageOf } from '../../shared/text.ts';
import { ProblemNotice } from '../../shared/ui/notice.tsx';
import { token, transport } from '../console/relay/client.ts';
import { Shell } from '../console/shell/shell.tsx';
import { registerTools } from '../console/webmcp.ts';
import { Dock } from './dock.tsx';
import { type Host, startHost } from './host/host.ts';

/** After a reset the console starts afresh, as what it has loaded is gone. */
function Demo({ host }: { host: Host }) {
  return (
    <>
      <Shell key={host.seededAt.value} />
      <Dock host={host} />
    </>
  );
}

function showFault(error: unknown): void {
  const message = `The demo cannot start: ${messageOf(error)}`;
  const hint = 'It needs HTTPS or localhost, and a browser that lets this site store data.';
  render(<ProblemNotice problem={{ code: 'STORAGE_UNAVAILABLE', message, hint }} />, document.body);
}

function show(host: Host): void {
  transport.request = host.request;
  // There is nothing to sign in to, so there is no way to be signed out.
  effect(() => {
    token.value ??= 'demo';
  });
  registerTools(Promise.resolve());
  render(<Demo host={host} />, document.body);
}

startHost().then(show, showFault);
