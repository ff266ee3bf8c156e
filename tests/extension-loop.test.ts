import { expect, test } from 'vitest';
import { EXTENSION_ORIGIN } from '../shared/extension.ts';
import { blockClaim, signIn } from './console/fixture.ts';
import { press, shows, visit } from './console/page.ts';
import { asContentScript, connect, launchWithExtension, paletteIn } from './extension/rig.ts';
import { isTurn, startAnthropicMock } from './rig/anthropic/mock.ts';
import { overloaded, say } from './rig/anthropic/replies.ts';
import { installClaudeCode } from './rig/claude-code.ts';
import { statusOf } from './rig/handoffs.ts';
import { BRIDGEDECK, Machine } from './rig/machine.ts';
import { journalOf, proposalFor } from './rig/proposals.ts';
import { startRelay } from './rig/relay.ts';
import { startTmux } from './rig/tmux.ts';
import { until } from './rig/until.ts';

/** All that a script in the console's tab can try, given a console's token and a proof that was really accepted. */
async function attempts({ code, open, spent }) {
  let token: string | undefined;
  async function post(path: string, body: object) {
    const headers = { 'Content-Type': 'application/json', ...(token && { Authorization: `Bearer ${token}` }) };
    const response = await fetch(`${location.origin}/relay/api/${path}`, {
      method: 'POST',
      headers,
      body: JSON.stringify(body),
    });
    const answer = await response.json();
    return answer.error?.code ?? answer;
  }
  ({ token } = await post('sign-in', { code }));
  const consent = { revision: open.revision, digest: open.digest, intent: 'approve' };
  return {
    approve: await post(`actions/${open.id}/approve`, consent),
    approveUnsigned: await post(`actions/${open.id}/signature`, { ...consent, signature: '' }),
    enrol: await post('pairings', { name: 'Page', public_key: 'A'.repeat(43) }),
    replay: await post(`actions/${spent.id}/signature`, spent.proof),
    replayElsewhere: await post(`actions/${open.id}/signature`, { ...consent, signature: spent.proof.signature }),
  };
}

test('with no console open a block reaches the toolbar, one click resumes it, and nothing in a tab can do the same', async () => {
  await using machine = new Machine();
  const api = machine.own(await startAnthropicMock(overloaded));
  const claude = installClaudeCode(machine, api);
  const tmux = await startTmux(machine);
  const relay = await startRelay(machine, ['--no-desktop-notify'], { env: tmux.env });
  const extension = machine.own(await launchWithExtension());

  // Pairing takes one yes in a terminal, by which time the popup has closed.
  const pairing = await extension.openPopup();
  await connect(pairing, relay);
  const code = (await shows(pairing, '-', '.pairing-code')).trim();
  await pairing.close();
  const terminal = await tmux.open([...BRIDGEDECK, 'approve']);
  expect(await terminal.shows('[y/N]')).toContain(code);
  await terminal.press('y', 'Enter');
  await expect.poll(() => extension.badge()).toBe('');

  await claude.print('Rename the parser');
  const blocked = await relay.session({ status: 'blocked' });
  const proposal = await proposalFor(relay, blocked.key);
  await expect.poll(() => extension.badge()).toBe('1');
  await expect.poll(() => extension.notifications()).toEqual([expect.stringContaining(blocked.key)]);

  api.respond = () => say('Renamed.');
  const popup = await extension.openPopup();
  const shown = await shows(popup, proposal.title);
  for (const { value } of proposal.fields) expect(shown).toContain(value);
  const signed = popup.waitForRequest((request) => request.method() === 'POST' && request.url().endsWith('/signature'));
  await press(popup, 'Approve and resume');
  const spent = { id: proposal.id, proof: JSON.parse(String(await (await signed).fetchPostData())) };
  await expect.poll(() => statusOf(relay, proposal.id)).toBe('verified');
  expect(api.requests.findLast(isTurn)?.text).toMatch(/Rename the parser.*Carry on with/s);
  await expect.poll(() => extension.badge()).toBe('');
  await expect.poll(() => extension.notifications()).toEqual([]);
  await popup.close();

  // A page script and a content script.
  const open = await proposalFor(relay, await blockClaim(relay, 'next'));
  const page = await extension.browser.newPage();
  await signIn(page, relay);
  await extension.pressPaletteShortcut();
  await paletteIn(page);
  await page.keyboard.press('Escape');
  for (const run of [(source: string) => page.evaluate(source), (source: string) => asContentScript(page, source)]) {
    const [, code] = (await machine.bridgedeck('open', '--print')).stdout.trim().split('#code=');
    expect(await run(`(${attempts})(${JSON.stringify({ code, open, spent })})`)).toEqual({
      approve: 'FORBIDDEN',
      approveUnsigned: 'BAD_PROOF',
      enrol: 'FOREIGN_ORIGIN',
      replay: 'BAD_PROOF',
      replayElsewhere: 'BAD_PROOF',
    });
    expect(await run('indexedDB.databases()')).toEqual([]);
  }
  for (const type of ['overview', 'openConsole', 'linkChanged']) {
    const answer = await asContentScript(page, `chrome.runtime.sendMessage({ type: '${type}', timestamp: 0 })`);
    expect(answer).toMatchObject({ err: { message: expect.stringContaining('own pages') } });
  }

  // A driven click, on that handoff and on another browser's request to be paired, only asks for proof.
  const requested = (id: string) =>
    until(async () => (await relay.overview()).actions.find((one) => one.id === id)?.requested);
  await press(page, 'Approve and resume');
  await requested(open.id);
  await shows(page, 'Confirm in the terminal', '.handoff');
  const stranger = { name: 'Another browser', public_key: 'A'.repeat(43) };
  const enrolment = await relay.post('/relay/api/pairings', stranger, {
    token: null,
    headers: { Origin: EXTENSION_ORIGIN },
  });
  await visit(page, '#/');
  await page.locator('.request button::-p-text(Approve)').click();
  await requested(enrolment.body.id);

  expect((await relay.overview()).approvers).toHaveLength(1);
  const approvals = (await journalOf(relay, 'decision')).filter(({ kind }) => kind === 'approved');
  expect(approvals.map(({ actor, summary }) => [actor.split(':')[0], summary])).toEqual([
    ['terminal', 'Pair a browser extension'],
    ['extension', proposal.title],
  ]);
  expect(api.violations).toEqual([]);
});
