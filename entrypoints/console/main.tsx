import '../../shared/ui/base.css';
import './parts/parts.css';
import { render } from 'preact';
import { Gate } from './gate/gate.tsx';
import { redeemLinks } from './gate/link.ts';
import { token } from './relay/client.ts';
import { Shell } from './shell/shell.tsx';
import { registerTools } from './webmcp.ts';

/** All private state lives inside the shell, so it goes when the token does. */
function Console() {
  return token.value ? <Shell key={token.value} /> : <Gate />;
}

const firstSignIn = redeemLinks();
registerTools(firstSignIn);
render(<Console />, document.body);
