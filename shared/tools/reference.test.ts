import { expect, test } from 'vitest';
import type { ToolListing } from '../api.ts';
import { FEATURE_TOOLS, REPORTING_TOOLS } from './feature-table.ts';
import { type FeatureTool, listingOf } from './feature-tool.ts';
import { PAGE_TOOLS } from './table.ts';

const INTRODUCTION = `# Tools

Every tool can be called [over MCP](mcp.md), at \`POST /relay/api/tools/NAME\` and with \`bridgedeck tool NAME JSON\`.

A result is \`{ok:true, …, next_step}\` or \`{ok:false, isError:true, error:{code, message, hint}}\`, where the hint says
what would work.

<!-- Generated from shared/tools. Update it with: npm test -- --project unit --update -->`;

const ABOUT_REPORTING = `## Reporting

A connected agent has these for the project that it works in.`;

const ABOUT_WORK = `## Jobs, workflows and hosts

These follow the rules of the routes in [Jobs](jobs.md) and [Workflows](workflows.md).`;

const ABOUT_THE_PAGE = `## The page's tools

The console registers these seven with the browser's \`document.modelContext\`. Each takes an optional \`session_id\`, by
default the session that most needs attention.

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
| \`HANDOFF_REJECTED\`, \`HANDOFF_SUPERSEDED\` | The handoff has ended |`;

function typeOf(schema): string {
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(' or ');
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  if (schema.properties) return `\`{${Object.keys(schema.properties).join(', ')}}\``;
  return schema.enum?.map((value) => `\`${value}\``).join(', ') ?? [schema.type].flat().join(' or ');
}

function section({ name, description, inputSchema }: ToolListing, scopes: string[], leftOut?: string): string {
  const rows = Object.entries(inputSchema.properties)
    .filter(([field]) => field !== leftOut)
    .map(([field, schema]) => {
      const required = inputSchema.required?.includes(field) ? ', required' : '';
      return `| \`${field}\` | ${typeOf(schema)}${required} | ${schema.description ?? ''} |`;
    });
  const table = rows.length ? `\n\n| Input | Type | Meaning |\n| --- | --- | --- |\n${rows.join('\n')}` : '';
  return `### \`${name}\`\n\n${description} Scope: ${scopes.map((scope) => `\`${scope}\``).join(' and ')}.${table}`;
}

const featureSection = (tool: FeatureTool) => section(listingOf(tool), [tool.scope, tool.alsoScope].filter(Boolean));

test('the manual does not fall behind the tool table', async () => {
  const parts = [
    INTRODUCTION,
    ABOUT_THE_PAGE,
    ...PAGE_TOOLS.map((tool) => section(tool.listing(), [tool.scope], 'session_id')),
    ABOUT_REPORTING,
    ...REPORTING_TOOLS.map(featureSection),
    ABOUT_WORK,
    ...FEATURE_TOOLS.filter((tool) => !REPORTING_TOOLS.includes(tool)).map(featureSection),
  ];
  await expect(`${parts.join('\n\n')}\n`).toMatchFileSnapshot('../../docs/tools.md');
});
