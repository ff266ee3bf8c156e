import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Launch, Manager } from './manager.ts';

const UNIT = 'bridgedeck.service';

/** In quotes, systemd still reads C escapes and % specifiers. */
const quote = (word: string) =>
  `"${word.replace(/[\\"]/g, '\\$&').replaceAll('%', '%%').replaceAll('\n', '\\n').replaceAll('\r', '\\r')}"`;

function unit({ argv: [program = '', ...args], env }: Launch): string {
  // $ names a variable only in the arguments.
  const command = [program, ...args.map((arg) => arg.split('$').join('$$'))].map(quote).join(' ');
  return `[Unit]
Description=Bridgedeck relay
StartLimitIntervalSec=120
StartLimitBurst=5

[Service]
Type=exec
ExecStart=${command}
${Object.entries(env)
  .map(([name, value]) => `Environment=${quote(`${name}=${value}`)}\n`)
  .join('')}Restart=on-failure
RestartSec=5
# The terminals that the relay opened are the person's, and outlive it.
KillMode=process

[Install]
WantedBy=default.target
`;
}

export function systemd(): Manager {
  const user = (...args: string[]) => ({ args: ['--user', ...args] });
  return {
    name: 'systemd',
    program: 'systemctl',
    file: join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd', 'user', UNIT),
    log: `journalctl --user --unit ${UNIT}`,
    definition: (launch) => Buffer.from(unit(launch)),
    enable: [user('daemon-reload'), user('enable', UNIT)],
    // A unit that met its start limit does not start until that is reset.
    start: [{ ...user('reset-failed', UNIT), optional: true }, user('start', UNIT)],
    disable: [{ ...user('disable', '--now', UNIT), optional: true }],
    forget: [{ ...user('daemon-reload'), optional: true }],
    query: user('is-enabled', UNIT),
  };
}
