import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Machine } from './machine.ts';

const PROGRAM = `
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const folder = process.env.HOME + '/.config/airlock';
const models = { opus: 'claude-opus-5[1m]', sonnet: 'claude-sonnet-5[1m]', sol: 'gpt-5.6-sol', grok: 'grok-4.6' };
const fail = (why) => (console.error('airlock: ' + why), process.exit(1));
const [command, verb, ...args] = process.argv.slice(2);
const { chains } = JSON.parse(fs.readFileSync(folder + '/failover.json', 'utf8'));

if (command === 'hybrid') {
  if (!models[verb]) fail('unknown route');
  if (args.some((arg) => /^--(settings|safe-mode|bare|agents?|plugin-(dir|url))(=|$)/.test(arg))) fail('refused flag');
  if (process.env.ANTHROPIC_API_KEY) fail('needs a subscription login');
  const before = ['--settings', folder + '/settings.json', '--plugin-dir', folder + '/plugins/airlock', '--agents', '{}'];
  const after = ['--append-system-prompt-file', folder + '/guidance.txt'];
  const argv = [...before, '--model', models[verb], ...args, ...after];
  process.exit(spawnSync('claude', argv, { stdio: 'inherit' }).status ?? 1);
} else if (verb === 'set') {
  const [route, ...peers] = args.includes('--profile') ? args.slice(0, args.indexOf('--profile')) : args;
  if ([route, ...peers].some((name) => !models[name])) fail('unknown route');
  if (peers.includes(route)) fail('a route cannot hand off to itself');
  fs.writeFileSync(folder + '/failover.json', JSON.stringify({ schema_version: 1, chains: { ...chains, [route]: peers } }));
} else {
  console.log('Handoff tree for hybrid-anthropic-root');
  for (const route of Object.keys(models)) {
    console.log('  ' + route.padEnd(8) + '  ->  ' + (chains[route]?.join('  ->  ') ?? '(never hands off)') + '   [yours]');
  }
}
`;

/** A stand-in for the `airlock` command. `hybrid` starts `claude` with flags on both sides, as Airlock does, but no router. */
export function installAirlock(machine: Machine, chains: Record<string, string[]> = {}) {
  const folder = join(machine.home, '.config/airlock');
  const failover = join(folder, 'failover.json');
  mkdirSync(join(folder, 'plugins/airlock'), { recursive: true });
  writeFileSync(failover, JSON.stringify({ schema_version: 1, chains }));
  writeFileSync(join(folder, 'settings.json'), '{}');
  writeFileSync(join(folder, 'guidance.txt'), 'Routing guidance of the stand-in.');
  return { ...machine.fake('airlock', PROGRAM), failover };
}

/** A process that stands for an open Claude Code, with its presence file. */
export async function openConversation(machine: Machine, sessionId: string, flags: string[] = []) {
  const script = join(machine.root, 'open.cjs');
  writeFileSync(script, 'setInterval(() => {}, 1e6)');
  const running = await machine.start(['node', script, ...flags]);
  const { pid } = running;
  const folder = join(machine.claudeDir, 'sessions');
  mkdirSync(folder, { recursive: true });
  return {
    ...running,
    announce(id = sessionId): void {
      const presence = { pid, sessionId: id, cwd: machine.project, startedAt: Date.now() - 60_000, status: 'idle' };
      writeFileSync(join(folder, `${pid}.json`), JSON.stringify(presence));
    },
  };
}
