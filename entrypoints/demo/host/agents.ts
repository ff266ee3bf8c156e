import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { AGENT_NAMES, OFFERS } from '../../../fixtures/demo/agents.ts';
import { SCENARIOS } from '../../../fixtures/demo/index.ts';
import { compose } from '../../../shared/conversation/compose.ts';
import type { Entry, Mark } from '../../../shared/conversation/model.ts';
import type { Offer } from '../../../shared/handoffs/routes.ts';
import type { Transfer } from '../../../shared/handoffs/transfer.ts';
import type { Session } from '../../../shared/sessions/session.ts';
import type { State } from '../../../shared/state.ts';
import { iso } from '../../../shared/time.ts';

export const digestOf = (text: string) => bytesToHex(sha256(utf8ToBytes(text)));

export const agentName = (source: string) => AGENT_NAMES[source] ?? source;

function conversationOf({ task, native, updated_at }: Session): Mark[] {
  const work = SCENARIOS.find(({ id }) => id === native.scenario)?.work ?? [];
  const calls = work.flatMap(({ name, subject, output }, index): Entry[] => [
    { kind: 'call', id: `call_${index}`, name, input: subject },
    { kind: 'result', id: `call_${index}`, text: output, failed: false },
  ]);
  const entries: Entry[] = [{ kind: 'prompt', text: task ?? '' }, ...calls];
  return entries.map((entry) => ({ ...entry, at: Date.parse(updated_at), load: () => entry }));
}

/** Fits the made-up conversation to the target's window as the relay would, and writes no file. */
function transferOf(session: Session, target: Offer): Transfer {
  const now = iso(Date.now());
  const { steps, summary } = compose({
    from: agentName(session.source),
    crossesVendors: target.source !== session.source,
    own: [],
    incoming: conversationOf(session),
    planTools: new Map(),
    window: target.context_window ?? 0,
    now,
  });
  const digest = digestOf(JSON.stringify(steps));
  const { progress, permission_mode } = session;
  return {
    session_id: crypto.randomUUID(),
    progress,
    permission_mode,
    prepared_at: now,
    digest,
    destination: '',
    summary,
  };
}

/** What the relay asks of a vendor's adapter. */
export const simulatedAgents: Pick<State, 'offers' | 'isPortable' | 'continuation' | 'resumeCommand'> = {
  offers: ({ source }) => OFFERS.toSorted((a, b) => Number(b.source === source) - Number(a.source === source)),
  isPortable: () => true,
  continuation: (session, target, rewritten) => ({
    kind: 'launch',
    permission_mode: null,
    restrictions: [],
    fields: [],
    ...(rewritten && { transfer: transferOf(session, target) }),
  }),
  resumeCommand: (_session, { target, target_source }) => ({
    shell: `# Simulated: the relay would start ${agentName(target_source)} on ${target}`,
    notice: 'The launch is simulated. The real relay opens a terminal on your machine and starts the agent there.',
  }),
};
