import { userInfo } from 'node:os';
import { join } from 'node:path';
import { Refusal } from '../../../shared/refusal.ts';
import { escapeXml, type Launch, type Manager } from './manager.ts';

function quote(word: string): string {
  // Task Scheduler expands %NAME% in arguments, and has no escape for it.
  if (/%.+%/.test(word)) {
    throw new Refusal('INVALID_INPUT', `Task Scheduler cannot take the path ${word}.`, 'Use a folder without "%".');
  }
  // Backslashes are special only before a quotation mark.
  return `"${word.replace(/(\\*)"/g, '$1$1\\"').replace(/\\+$/, '$&$&')}"`;
}

/** A task has no environment of its own, so `service run` sets it. conhost keeps a window from opening. */
function task({ argv }: Launch, user: string): string {
  return `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>Bridgedeck relay</Description></RegistrationInfo>
  <Triggers><LogonTrigger><UserId>${escapeXml(user)}</UserId></LogonTrigger></Triggers>
  <Principals>
    <Principal id="Author"><UserId>${escapeXml(user)}</UserId><LogonType>InteractiveToken</LogonType></Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <RestartOnFailure><Interval>PT1M</Interval><Count>5</Count></RestartOnFailure>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>%SystemRoot%\\System32\\conhost.exe</Command>
      <Arguments>--headless ${escapeXml(argv.map(quote).join(' '))}</Arguments>
    </Exec>
  </Actions>
</Task>
`;
}

/** `folder` is ours alone, and takes the task's XML. */
export function taskScheduler(folder: string): Manager {
  const file = join(folder, 'service.xml');
  const { username } = userInfo();
  const user = [process.env.USERDOMAIN, username].filter(Boolean).join('\\');
  // All of a machine's users share one list of tasks.
  const name = ['/TN', `Bridgedeck ${username}`];
  return {
    name: 'Task Scheduler',
    program: 'schtasks',
    file,
    log: null,
    definition: (launch) => Buffer.from(`\ufeff${task(launch, user)}`, 'utf16le'),
    disable: [
      { args: ['/End', ...name], optional: true },
      { args: ['/Delete', ...name, '/F'], optional: true },
    ],
    enable: [{ args: ['/Create', ...name, '/XML', file, '/F'] }],
    start: [{ args: ['/Run', ...name] }],
    forget: [],
    query: { args: ['/Query', ...name] },
  };
}
