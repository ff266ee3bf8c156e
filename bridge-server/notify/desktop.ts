import { once } from 'node:events';
import spawn from 'cross-spawn';
import which from 'which';
import { clip, label, visible } from '../../shared/text.ts';
import { SECOND } from '../../shared/time.ts';
import type { Notice } from './notice.ts';

interface Notifier {
  program: string;
  remedy: string;
  /** The text travels as data, in arguments or the environment, and never inside a script. */
  call(title: string, body: string): { args: string[]; env?: Record<string, string> };
}

const LINUX: Notifier = {
  program: 'notify-send',
  remedy: 'Install libnotify (libnotify-bin on Debian and Ubuntu)',
  call(title, body) {
    // Only the body is markup. notify-send first expands C escapes in it, by which \074 would become "<".
    const plain = body
      .replaceAll('\\', '\\\\')
      .replaceAll('&', '&amp;')
      .replaceAll('<', '&lt;')
      .replaceAll('>', '&gt;');
    return { args: ['--app-name=Bridgedeck', '--', title, plain] };
  },
};

const APPLESCRIPT = `on run argv
  display notification (item 2 of argv) with title "Bridgedeck" subtitle (item 1 of argv)
end run`;

const MACOS: Notifier = {
  program: 'osascript',
  remedy: 'Put /usr/bin on PATH',
  call: (title, body) => ({ args: ['-e', APPLESCRIPT, '--', title, body] }),
};

// Windows shows toasts only for a registered application, so this borrows PowerShell's id.
const TOAST = [
  "$ErrorActionPreference = 'Stop'",
  '$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]',
  "$xml = $manager::GetTemplateContent('ToastText02')",
  "$lines = $xml.GetElementsByTagName('text')",
  '$lines.Item(0).InnerText = $env:BRIDGEDECK_TITLE',
  '$lines.Item(1).InnerText = $env:BRIDGEDECK_BODY',
  "$app = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\\WindowsPowerShell\\v1.0\\powershell.exe'",
  '$manager::CreateToastNotifier($app).Show([Windows.UI.Notifications.ToastNotification]::new($xml))',
].join('; ');

const WINDOWS: Notifier = {
  program: 'powershell.exe',
  remedy: 'Put Windows PowerShell on PATH',
  call: (title, body) => ({
    args: ['-NoProfile', '-NonInteractive', '-Command', TOAST],
    env: { BRIDGEDECK_TITLE: title, BRIDGEDECK_BODY: body },
  }),
};

function notifierFor(platform: NodeJS.Platform): Notifier {
  if (platform === 'darwin') return MACOS;
  return platform === 'win32' ? WINDOWS : LINUX;
}

export function desktopCommand(platform: NodeJS.Platform, { title, body }: Notice) {
  const { program, remedy, call } = notifierFor(platform);
  return { program, remedy, ...call(visible(label(title, 120)), visible(clip(body, 400))) };
}

/** The program that shows notifications here, if it is on PATH. */
export function desktopProgram(): string | null {
  return which.sync(notifierFor(process.platform).program, { nothrow: true });
}

export async function showOnDesktop(notice: Notice, signal: AbortSignal): Promise<void> {
  const { program, remedy, args, env } = desktopCommand(process.platform, notice);
  const path = desktopProgram();
  if (!path) throw new Error(`${program} is not on PATH. ${remedy}, or pass --no-desktop-notify.`);

  const child = spawn(path, args, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
    timeout: 15 * SECOND,
    windowsHide: true,
    signal,
  });
  let complaint = '';
  child.stderr?.on('data', (chunk) => {
    complaint += chunk;
  });
  const [code] = await once(child, 'close');
  if (code === 0) return;
  const cause = label(complaint) || (code === null ? 'no answer' : `exit code ${code}`);
  throw new Error(`${program} failed (${cause}). Without a desktop, pass --no-desktop-notify and use --notify URL.`);
}
