import { InvalidArgumentError, Option } from 'commander';
import { SCOPES } from '../../shared/api.ts';
import { VERBS } from '../../shared/jobs/transitions.ts';
import { failure, Refusal } from '../../shared/refusal.ts';
import { MCP_AGENTS } from '../../shared/tools/mcp-agents.ts';
import { RUN_VERBS } from '../../shared/workflows/run.ts';
import { addCostCommands } from './grammar/costs.ts';
import { addDeckCommands } from './grammar/deck.ts';
import { command, common, list, program, repeated } from './grammar/program.ts';
import { addUpkeepCommands } from './grammar/upkeep.ts';
import { printJson, warn } from './output.ts';

function port(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError('Expected a number from 0 to 65535.');
}

program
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
    if (program.args[0]) program.error(`unknown command '${program.args[0]}'`);
    if (demo) return (await import('./demo.ts')).demo(common(), flags);
    await (await import('./serve.ts')).serve(common(), flags);
  });

command('open', 'open a signed-in console')
  .option('--print', 'only print the link')
  .action(async (flags) => (await import('./open.ts')).openConsole(common(), flags));
command('status', 'list sessions, those that need attention first').action(async () =>
  (await import('./status.ts')).status(common()),
);
command('connect <agent>', "add hooks and the MCP server to an agent's settings").action(async (agent) =>
  (await import('./connect.ts')).connect(common(), agent),
);
command('disconnect <agent>', 'remove them').action(async (agent) =>
  (await import('./connect.ts')).disconnect(common(), agent),
);
command('mcp', 'serve MCP on standard input and output, for an agent to start')
  .addOption(new Option('--agent <name>', 'whose calls they are').choices(MCP_AGENTS).default('agent'))
  .action(async ({ agent }) => (await import('./mcp.ts')).mcp(common(), agent));
command('tool <name> [json]', 'call a tool and print its result').action(async (name, input = '{}') =>
  (await import('./tool.ts')).tool(common(), name, input),
);
command('approve [id]', 'show an action, then ask whether to approve it').action(async (id) =>
  (await import('./decide.ts')).approve(common(), id),
);
command('reject [id]', 'reject an action, or take back a session that was handed off').action(async (id) =>
  (await import('./decide.ts')).reject(common(), id),
);
command('resume [id]', 'resume a handoff in this terminal')
  .option('--dry-run', 'only print the command')
  .action(async (id, _, self) => (await import('./resume.ts')).resume(common(), id, self.optsWithGlobals()));

const token = command('token', 'manage API tokens');
command('create <name>', 'print a new token', token)
  .requiredOption('--scope <scopes>', SCOPES.join(','), list)
  .option('--profile <names>', 'the job profiles that it may use', list)
  .option('--project <name>', 'the one project that it may read and report into')
  .option('--expires <time>', 'when it stops working, such as 6pm, "in 30d" or an ISO time')
  .action(async (name, flags) => (await import('./token.ts')).createToken(common(), name, flags));
command('list', 'list tokens', token).action(async () => (await import('./token.ts')).listTokens(common()));
command('revoke <name>', 'revoke a token', token).action(async (name) =>
  (await import('./token.ts')).revokeToken(common(), name),
);

const job = command('job', 'queue and follow jobs');
const jobs = () => import('./job.ts');
command('run <prompt>', 'queue a job; "-" reads the prompt from standard input', job)
  .option('--profile <name>', 'what it runs on', 'default')
  .option('--mode <mode>', 'agent, inference or channel', 'agent')
  .option('--title <text>', 'its name in lists')
  .option('--wait', 'wait, and print its answer')
  .action(async (prompt, flags) => (await jobs()).startJob(common(), prompt, flags));
command('say <id> <text>', 'send a follow-up', job)
  .option('--wait', 'wait, and print its answer')
  .action(async (id, text, flags) => (await jobs()).followUp(common(), id, text, flags));
command('list', 'list the newest jobs', job).action(async () => (await jobs()).listJobs(common()));
command('show <id>', 'show a job and its answer', job).action(async (id) => (await jobs()).showJob(common(), id));
for (const verb of VERBS) {
  command(`${verb} <id>`, `${verb} a job`, job).action(async (id) => (await jobs()).commandJob(common(), id, verb));
}

const workflow = command('workflow', 'save templates, and run them');
const workflows = () => import('./workflow.ts');
command('save <file>', 'save a template from a JSON file; "-" reads standard input', workflow).action(async (file) =>
  (await workflows()).saveTemplate(common(), file),
);
command('delete <template>', 'delete a template', workflow).action(async (id) =>
  (await workflows()).deleteTemplate(common(), id),
);
command('list', 'list the templates and the newest runs', workflow).action(async () =>
  (await workflows()).listWorkflows(common()),
);
command('run <template>', 'start a run', workflow)
  .option('--input <name=value>', 'one of its inputs (repeatable)', repeated)
  .option('--wait', "wait, and print the last step's answer")
  .action(async (id, flags) => (await workflows()).startRun(common(), id, flags));
command('show <id>', 'show a run and its steps', workflow).action(async (id) =>
  (await workflows()).showRun(common(), id),
);
for (const verb of RUN_VERBS) {
  command(`${verb} <id>`, `${verb} a run`, workflow).action(async (id) =>
    (await workflows()).commandRun(common(), id, verb),
  );
}

command('chat <text...>', 'ask the deck, such as: tasks p0 area:ai')
  .option('--project <name>', 'only this project')
  .action(async (words, flags) => (await import('./chat.ts')).chat(common(), words.join(' '), flags));
addDeckCommands();
addCostCommands();

const grant = command('grant', 'standing consent for when you are away');
command('create <agent>', 'continue unanswered blocked sessions on this agent, on flat-rate routes only', grant)
  .requiredOption('--until <time>', 'when it ends, such as 8am or "in 3h"')
  .option('--after <time>', 'how long a proposal waits for you first', '10m')
  .option('--dir <path>', 'only sessions in or below this directory')
  .action(async (agent, flags) => (await import('./grant.ts')).createGrant(common(), agent, flags));
command('list', 'list the grants in force', grant).action(async () =>
  (await import('./grant.ts')).listGrants(common()),
);
command('revoke <id>', 'revoke a grant', grant).action(async (id) =>
  (await import('./grant.ts')).revokeGrant(common(), id),
);

const approver = command('approver', 'the paired extensions and the passkeys');
command('list', 'list them', approver).action(async () => (await import('./approver-list.ts')).listApprovers(common()));
command('remove <id>', 'remove one', approver).action(async (id) =>
  (await import('./approver-list.ts')).removeApprover(common(), id),
);

command('revoke-all', 'revoke every token and open approval, and start nothing more').action(async () =>
  (await import('./revoke-all.ts')).revokeAll(common()),
);
command('unpause', 'let the relay start work again').action(async () =>
  (await import('./revoke-all.ts')).unpause(common()),
);

const audit = command('audit', 'the log of decisions');
command('verify', 'check its hash chain', audit).action(async () => (await import('./audit.ts')).verify(common()));
command('export', 'print it as JSON lines', audit).action(async () =>
  (await import('./audit.ts')).exportAudit(common()),
);

addUpkeepCommands();
command('doctor', 'check the set-up').action(async () => (await import('./doctor.ts')).doctor(common()));
program
  .command('hook <source>', { hidden: true })
  .option('--held')
  .action(async (source, { held }) => (await import('./hook.ts')).hook(common(), source, held));

// A reader that has seen enough, such as `head`, closes the pipe.
process.stdout.on('error', (error) => {
  if (error.code === 'EPIPE') return;
  warn(error);
  process.exitCode = 1;
});

program.parseAsync().catch((error) => {
  if (common().json && error instanceof Refusal) printJson(failure(error));
  warn(error);
  // A relay that failed half-way through its start may have left a listener open.
  process.stdout.write('', () => process.exit(1));
});
