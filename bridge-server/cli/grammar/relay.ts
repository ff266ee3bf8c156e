import { Command, InvalidArgumentError, Option } from 'commander';
import { common, list, program, repeated } from './program.ts';

/** Commander suggests a near name only for a program that has no action of its own. */
function refuseUnknown(name: string): void {
  const plain = new Command().copyInheritedSettings(program);
  for (const known of program.commands) plain.command(known.name());
  plain.parse(['--', name], { from: 'user' });
}

function port(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError('Expected a number from 0 to 65535.');
}

export function addRelayFlags(): void {
  program
    .optionsGroup('Options of the relay, which runs when no command is given:')
    .addOption(
      new Option('--source <name>', 'watch only this source').choices(['claude-code', 'codex', 'airlock', 'generic']),
    )
    .option('--router-url <url>', 'an Airlock router on loopback (default: $AIRLOCK_SESSION_ROUTER_URL)')
    .option('--workdir <path>', 'make the session in this directory the default one')
    .option('--task <text>', "a label for that directory's sessions")
    .option('--model <id>', 'the model of a session that has not named one')
    .option('--provider <name>', 'the provider of a session that has not named one')
    .option('--models <ids>', 'more models to offer as routes, separated by commas', list)
    .option('--notify <url>', 'a webhook: ntfy, Slack, Discord or plain JSON (repeatable)', repeated)
    .option('--no-desktop-notify', 'show no desktop notifications')
    .option('--open', 'open the console in a browser')
    .option('--dry-run', 'show the resume command, and never open a terminal')
    .option('--port <number>', 'the loopback port (default: 4783, or a free one)', port)
    .option('--demo', 'serve the demo, which has made-up sessions and touches no real state')
    .allowExcessArguments()
    .action(async ({ home: _home, json: _json, demo, ...flags }) => {
      if (program.args[0]) refuseUnknown(program.args[0]);
      if (demo) return (await import('../demo.ts')).demo(common(), flags);
      await (await import('../serve.ts')).serve(common(), flags);
    });
}
