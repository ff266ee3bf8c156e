import { failure, Refusal } from '../../shared/refusal.ts';
import { addAccessCommands } from './grammar/access.ts';
import { addAgentCommands } from './grammar/agents.ts';
import { addCostCommands } from './grammar/costs.ts';
import { addDeckCommands } from './grammar/deck.ts';
import { addJobCommands, addWorkflowCommands } from './grammar/jobs.ts';
import { common, program } from './grammar/program.ts';
import { addRelayFlags } from './grammar/relay.ts';
import { addSessionCommands } from './grammar/sessions.ts';
import { addUpkeepCommands } from './grammar/upkeep.ts';
import { printJson, warn } from './output.ts';

const HELP_GROUPS = {
  'Sessions and handoffs:': [addSessionCommands],
  'Connecting agents:': [addAgentCommands],
  'Unattended work:': [addJobCommands, addWorkflowCommands],
  'Projects and costs:': [addDeckCommands, addCostCommands],
  'Access:': [addAccessCommands],
  'Upkeep:': [addUpkeepCommands],
};

addRelayFlags();
for (const [heading, parts] of Object.entries(HELP_GROUPS)) {
  program.commandsGroup(heading);
  for (const addCommands of parts) addCommands();
}
program.helpCommand('help [command]', 'show how to use a command');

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
