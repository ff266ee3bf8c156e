import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { CODEX } from '../../tests/rig/clis.ts';
import type { Machine } from '../../tests/rig/machine.ts';
import { millisecondsOf } from './sampling.ts';

/** How long Codex takes to import the machine's Claude Code session, not counting its start or its search for it. */
export async function timeImporter(machine: Machine): Promise<number> {
  // It imports a session only once for each home.
  const home = mkdtempSync(join(machine.root, 'codex-'));
  copyFileSync(join(machine.codexDir, 'config.toml'), join(home, 'config.toml'));
  const env = { ...machine.env, CODEX_HOME: home };
  const server = spawn(CODEX, ['app-server'], { cwd: machine.project, env, stdio: ['pipe', 'pipe', 'ignore'] });
  const closed = once(server, 'close');
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  const send = (message: object) => server.stdin.write(`${JSON.stringify(message)}\n`);

  /** Gives the answer, or else the notification named by `until`. */
  async function call(method: string, params: object, until?: string) {
    send({ id: method, method, params });
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const message = JSON.parse(line.value);
      if (message.error) throw new Error(`${method}: ${message.error.message}`);
      if (until ? message.method === until : message.id === method) return message.result ?? message.params;
    }
    throw new Error(`Codex ended during ${method}.`);
  }

  try {
    await call('initialize', { clientInfo: { name: 'bench', version: '0' } });
    send({ method: 'initialized' });
    const { items } = await call('externalAgentConfig/detect', { includeHome: true });
    const migrationItems = items.filter(({ itemType }: { itemType: string }) => itemType === 'SESSIONS');
    if (!migrationItems.length) throw new Error('Codex found no session to import.');
    return await millisecondsOf(async () => {
      const done = await call('externalAgentConfig/import', { migrationItems }, 'externalAgentConfig/import/completed');
      if (!done.itemTypeResults[0].successes.length) throw new Error(`Codex imported nothing: ${JSON.stringify(done)}`);
    });
  } finally {
    server.stdin.end();
    await closed;
  }
}
