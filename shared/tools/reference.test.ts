import { expect, test } from 'vitest';
import { PAGE_TOOLS } from './table.ts';
import type { Tool } from './tool.ts';

const INTRODUCTION = `# Tools

The console registers these with the browser's \`document.modelContext\`. \`POST /relay/api/tools/NAME\` and
\`bridgedeck tool NAME JSON\` call the same ones.

A result is \`{ok:true, …, next_step}\` or \`{ok:false, isError:true, error:{code, message, hint}}\`, where the hint says
what would work. Every tool takes an optional \`session_id\`, by default the session that most needs attention.

| Error | Means |
| --- | --- |
| \`NOT_CONNECTED\` | The tab is not signed in, or the relay is down |
| \`INVALID_INPUT\` | The message names the field |
| \`SESSION_NOT_FOUND\`, \`HANDOFF_NOT_FOUND\`, \`UNKNOWN_ROUTE\` | There is none with that id |
| \`TARGET_IS_ACTIVE_MODEL\`, \`ROUTE_UNAVAILABLE\`, \`CONTEXT_EXCEEDS_ROUTE_WINDOW\` | That route cannot take the session |
| \`METERED_ROUTE_REQUIRES_OPT_IN\` | The session would start to pay per token |
| \`TRANSCRIPT_MISSING\`, \`TRANSCRIPT_EMPTY\`, \`TRANSCRIPT_UNKNOWN_FORMAT\`, \`TRANSCRIPT_CHANGED\` | The conversation [cannot be carried](transfer.md#refusals) |
| \`NOT_LAUNCHABLE\` | Airlock cannot resume the session as it runs now |
| \`APPROVAL_REQUIRED\` | The person has not approved |
| \`STALE_APPROVAL\` | The token is not this revision's, or has expired |
| \`HANDOFF_REJECTED\`, \`HANDOFF_SUPERSEDED\` | The handoff has ended |

<!-- Generated from shared/tools. Update it with: npm test -- --project unit --update -->`;

function section(tool: Tool): string {
  const { name, description, inputSchema } = tool.listing();
  const rows = Object.entries(inputSchema.properties)
    .filter(([field]) => field !== 'session_id')
    .map(([field, schema]) => {
      const type = schema.enum?.map((value) => `\`${value}\``).join(', ') ?? schema.type;
      return `| \`${field}\` | ${type}${inputSchema.required?.includes(field) ? ', required' : ''} | ${schema.description} |`;
    });
  const table = rows.length ? `\n\n| Input | Type | Meaning |\n| --- | --- | --- |\n${rows.join('\n')}` : '';
  return `## \`${name}\`\n\n${description} Scope: \`${tool.scope}\`.${table}`;
}

test('the manual does not fall behind the tool table', async () => {
  await expect(`${[INTRODUCTION, ...PAGE_TOOLS.map(section)].join('\n\n')}\n`).toMatchFileSnapshot(
    '../../docs/tools.md',
  );
});
