import { Option } from 'commander';
import { MCP_AGENTS } from '../../../shared/tools/mcp-agents.ts';
import { command, common, program } from './program.ts';

export function addAgentCommands(): void {
  command('connect <agent>', 'add hooks and MCP to claude-code or codex').action(async (agent) =>
    (await import('../connect.ts')).connect(common(), agent),
  );
  command('disconnect <agent>', 'remove them').action(async (agent) =>
    (await import('../connect.ts')).disconnect(common(), agent),
  );
  command('mcp', 'serve MCP on standard input and output, for an agent to start')
    .addOption(new Option('--agent <name>', 'whose calls they are').choices(MCP_AGENTS).default('agent'))
    .action(async ({ agent }) => (await import('../mcp.ts')).mcp(common(), agent));
  command('tool <name> [json]', 'call a tool and print its result').action(async (name, input = '{}') =>
    (await import('../tool.ts')).tool(common(), name, input),
  );
  program
    .command('hook <source>', { hidden: true })
    .option('--held')
    .action(async (source, { held }) => (await import('../hook.ts')).hook(common(), source, held));
}
