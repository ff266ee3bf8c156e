import * as z from 'zod';
import { Refusal } from '../refusal.ts';
import { clip, label } from '../text.ts';
import { awaitedBy } from './order.ts';
import { type Reference, referencesIn } from './references.ts';
import { type Step, type Template, templateSchema } from './template.ts';

export interface Fault {
  /** The index of the step at fault, or null for the template as a whole. */
  step: number | null;
  message: string;
}

const someSteps = z.object({ steps: z.array(z.unknown()) });
const named = z.object({ id: z.string() });
const repeated = (names: string[]) => [...new Set(names.filter((name, index) => names.indexOf(name) < index))];

function referenceFault({ inputs, steps }: Template, index: number, { text, kind, name }: Reference): string[] {
  if (kind === 'input') return inputs.includes(name) ? [] : [`${text} names no input of this template`];
  if (kind !== 'steps') return [`${text} should be {{${kind === 'step' ? 'steps' : 'input'}.${name}}}`];
  if (!steps.slice(0, index).some(({ id }) => id === name)) return [`${text} names no earlier step`];
  return awaitedBy(steps, index).includes(name) ? [] : [`${text} names a step that this one does not wait for`];
}

function stepFaults(template: Template, step: Step, index: number, profiles: string[]): string[] {
  const earlier = template.steps.slice(0, index).map(({ id }) => id);
  const references = new Map(referencesIn(step.prompt).map((reference) => [reference.text, reference]));
  return [
    ...(earlier.includes(step.id) ? ['An earlier step has the same id'] : []),
    ...(profiles.includes(step.profile) ? [] : [`No profile is named "${step.profile}"`]),
    ...(step.needs ?? []).flatMap((id) => (earlier.includes(id) ? [] : `It needs "${id}", which is no earlier step`)),
    ...[...references.values()].flatMap((reference) => referenceFault(template, index, reference)),
  ];
}

/** Everything that keeps a draft from being saved. `taken` are ids that it must not replace. */
export function faultsOf(draft: unknown, profiles: string[], taken: string[] = []): Fault[] {
  const { data: template, error } = templateSchema.safeParse(draft);
  if (error) {
    return error.issues.map(({ path, message }) => {
      const step = path[0] === 'steps' && typeof path[1] === 'number' ? path[1] : null;
      const field = path.slice(step === null ? 0 : 2).join('.');
      return { step, message: field ? `${field}: ${message}` : message };
    });
  }
  return [
    ...(taken.includes(template.id) ? [{ step: null, message: `A template is already named "${template.id}"` }] : []),
    ...repeated(template.inputs).map((name) => ({ step: null, message: `The input "${name}" is declared twice` })),
    ...template.steps.flatMap((step, index) =>
      stepFaults(template, step, index, profiles).map((message) => ({ step: index, message })),
    ),
  ];
}

export function checkTemplate(draft: unknown, profiles: string[]): Template {
  const faults = faultsOf(draft, profiles);
  if (!faults.length) return templateSchema.parse(draft);
  const steps = someSteps.safeParse(draft).data?.steps;
  const said = faults.slice(0, 3).map(({ step, message }) => {
    if (step === null) return message;
    const id = named.safeParse(steps?.[step]).data?.id;
    return `Step ${id ? JSON.stringify(label(id, 64)) : step + 1}: ${message}`;
  });
  throw new Refusal('INVALID_INPUT', clip(said.join('; '), 600), 'docs/workflows.md has the rules for a template.');
}

/** Exactly the declared inputs, as text. Any other JSON value is written as JSON. */
export function checkInputs({ id, inputs }: Template, given: Record<string, unknown>): Record<string, string> {
  const missing = inputs.find((name) => !Object.hasOwn(given, name));
  const unknown = Object.keys(given).find((name) => !inputs.includes(name));
  if (missing !== undefined || unknown !== undefined) {
    const message = missing ? `The input "${missing}" is missing.` : `"${label(`${unknown}`, 64)}" is not an input.`;
    throw new Refusal('INVALID_INPUT', message, `"${id}" takes ${inputs.join(', ') || 'no inputs'}.`);
  }
  const asText = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));
  return Object.fromEntries(inputs.map((name) => [name, asText(given[name])]));
}
