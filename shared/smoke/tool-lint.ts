import { formFields, recordOf } from '../tools/schema-form.ts';
import type { ListedTool } from './driver.ts';
import type { CheckResult } from './scenario.ts';

/** The strictest rule among the vendors' function-calling APIs. WebMCP itself allows more. */
const PORTABLE_NAME = /^[\w-]{1,64}$/;
const SHORTEST_DESCRIPTION = 20;
const SOUNDS_LIKE_A_READ = /^(?:get|list|read|search|find)(?:[_-]|[A-Z]|$)/;

function schemaProblem({ inputSchema }: ListedTool): string | null {
  if (inputSchema == null) return null;
  const { type, required = [] } = recordOf(inputSchema);
  if (type !== 'object') return 'Its type is not "object".';
  if (!Array.isArray(required)) return '"required" is not a list.';
  const fields = formFields(inputSchema);
  const unknown = required.filter((wanted) => !fields.some(({ name }) => name === wanted));
  if (unknown.length) return `Required, but not among its properties: ${unknown.join(', ')}.`;
  const bare = fields.flatMap(({ name, description }) => (description.trim() ? [] : [name]));
  return bare.length ? `Without a description: ${bare.join(', ')}.` : null;
}

function annotationProblem({ name, annotations }: ListedTool): string | null {
  const { readOnlyHint, consequentialHint } = recordOf(annotations);
  if (readOnlyHint && consequentialHint) return 'It is marked both read-only and consequential.';
  return !readOnlyHint && SOUNDS_LIKE_A_READ.test(name) ? 'It is named like a read, but has no readOnlyHint.' : null;
}

/** What any page's tool should get right. It only reads the listing, and calls nothing. */
export function checkTool(tool: ListedTool): CheckResult[] {
  const isDescribed = tool.description.trim().length >= SHORTEST_DESCRIPTION;
  return [
    {
      name: 'Name',
      problem: PORTABLE_NAME.test(tool.name) ? null : 'Some models take only 64 letters, digits, _ or -.',
    },
    { name: 'Description', problem: isDescribed ? null : `It has fewer than ${SHORTEST_DESCRIPTION} characters.` },
    { name: 'Schema', problem: schemaProblem(tool) },
    { name: 'Annotations', problem: annotationProblem(tool) },
  ];
}
