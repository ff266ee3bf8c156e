import { homedir } from 'node:os';
import { join } from 'node:path';
import { escapeXml, type Launch, type Manager } from './manager.ts';

const LABEL = 'local.bridgedeck';

const string = (text: string) => `<string>${escapeXml(text)}</string>`;

function propertyList({ argv, env }: Launch, log: string): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key>${string(LABEL)}
  <key>ProgramArguments</key>
  <array>${argv.map((word) => `\n    ${string(word)}`).join('')}
  </array>
  <key>EnvironmentVariables</key>
  <dict>${Object.entries(env)
    .map(([name, value]) => `\n    <key>${name}</key>${string(value)}`)
    .join('')}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>30</integer>
  <key>StandardOutPath</key>${string(log)}
  <key>StandardErrorPath</key>${string(log)}
</dict>
</plist>
`;
}

/** `folder` is ours alone, and takes the log. */
export function launchd(folder: string): Manager {
  const file = join(homedir(), 'Library', 'LaunchAgents', `${LABEL}.plist`);
  const log = join(folder, 'service.log');
  const domain = `gui/${process.getuid?.()}`;
  return {
    name: 'launchd',
    program: 'launchctl',
    file,
    log,
    definition: (launch) => Buffer.from(propertyList(launch, log)),
    disable: [{ args: ['bootout', `${domain}/${LABEL}`], optional: true }],
    enable: [{ args: ['enable', `${domain}/${LABEL}`] }, { args: ['bootstrap', domain, file] }],
    start: [{ args: ['kickstart', `${domain}/${LABEL}`] }],
    forget: [],
    query: { args: ['print', `${domain}/${LABEL}`] },
  };
}
