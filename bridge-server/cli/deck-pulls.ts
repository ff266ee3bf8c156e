import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { PULL_REQUEST_FIELDS, pullRequests, runsFile } from '../../shared/deck/pull-requests.ts';
import { parse } from '../../shared/parse.ts';
import { Refusal } from '../../shared/refusal.ts';
import { label, messageOf } from '../../shared/text.ts';
import { findProgram } from '../setup/self.ts';
import { type InProject, openProject } from './deck-client.ts';
import { sendFile } from './deck-files.ts';
import type { Common } from './output.ts';

export async function logPullRequests(common: Common, flags: InProject & { limit: string }): Promise<void> {
  if (!/^(?:[1-9]\d{0,2}|1000)$/.test(flags.limit)) {
    throw new Refusal('INVALID_INPUT', `--limit "${flags.limit}" is not a count.`, 'Give one from 1 to 1000.');
  }
  const gh = findProgram('gh');
  if (!gh) throw new Refusal('CLI_MISSING', 'gh is not on PATH.', 'Install the GitHub CLI, and run "gh auth login".');
  const deck = await openProject(common, flags);
  const args = ['pr', 'list', '--state', 'merged', '--limit', flags.limit, '--json', PULL_REQUEST_FIELDS.join()];
  // Either of these would make gh colour its JSON.
  const env = { ...process.env, CLICOLOR_FORCE: undefined, GH_FORCE_TTY: undefined };
  const options = { cwd: deck.project.directory ?? deck.cwd, env, maxBuffer: 16 * 1024 * 1024 };
  const { stdout } = await promisify(execFile)(gh, args, options).catch((error) => {
    const message = `gh failed: ${label(error.stderr || messageOf(error), 300)}`;
    throw new Refusal('CLI_FAILED', message, `Check that "gh pr list" works in ${options.cwd}.`);
  });
  await sendFile(common, deck, runsFile(parse(pullRequests, JSON.parse(stdout), 'Upgrade gh.')));
}
