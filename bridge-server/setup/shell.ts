import { quote } from 'shlex';

const quoteForPowerShell = (word: string) => `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`;

/** A command as a person would paste it: for PowerShell on Windows, else for a POSIX shell. */
export function shellLine(argv: string[], cwd?: string, platform = process.platform): string {
  if (platform !== 'win32') return (cwd ? `cd ${quote(cwd)} && ` : '') + argv.map(quote).join(' ');
  const words = argv.map((word) => (/^[\w-]+$/.test(word) ? word : quoteForPowerShell(word)));
  const command = `${words[0]?.startsWith("'") ? '& ' : ''}${words.join(' ')}`;
  return cwd ? `Set-Location -LiteralPath ${quoteForPowerShell(cwd)} -ErrorAction Stop; ${command}` : command;
}

/** Makes a command change its environment, as `bridgedeck resume` would. Null removes a variable. Windows has no `env`. */
export function withEnvironment(argv: string[], env: Record<string, string | null>): string[] {
  const entries = Object.entries(env);
  if (process.platform === 'win32' || !entries.length) return argv;
  const removed = entries.flatMap(([name, value]) => (value === null ? ['-u', name] : []));
  const set = entries.flatMap(([name, value]) => (value === null ? [] : [`${name}=${value}`]));
  return ['env', ...removed, ...set, ...argv];
}
