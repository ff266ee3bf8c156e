import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { BRIDGEDECK, type Machine } from '../../tests/rig/machine.ts';

export const BARE_SERVER = [process.execPath, join(import.meta.dirname, 'bare-server.js')];
export const RELAY = [...BRIDGEDECK, '--port', '0', '--no-desktop-notify'];

/** Settles the moment that the server prints its address. The rig polls, which is too coarse for timing a start. */
export async function startServer(machine: Machine, [program = '', ...args]: string[]) {
  const child = spawn(program, args, { cwd: machine.project, env: machine.env, stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = once(child, 'close');
  const [output] = await Promise.race([once(child.stdout, 'data'), closed]);
  const port = /localhost:(\d+)/.exec(String(output))?.[1];
  if (!port) throw new Error(`${args[0]} printed no address: ${output}`);
  return {
    pid: Number(child.pid),
    url: `http://127.0.0.1:${port}`,
    async [Symbol.asyncDispose]() {
      child.kill();
      await closed;
    },
  };
}
