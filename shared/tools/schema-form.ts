import { Refusal } from '../refusal.ts';

/** One input of a tool, as a form asks for it. Whatever has no control of its own is typed as JSON. */
export interface FormField {
  name: string;
  description: string;
  required: boolean;
  kind: 'text' | 'number' | 'integer' | 'choice' | 'json';
  choices: unknown[];
  /** The schema's default, as it would be typed. */
  placeholder: string;
}

/** Another site's schema can be anything, so what is not an object reads as an empty one. */
export function recordOf(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? { ...value } : {};
}

export const asTyped = (value: unknown) => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));

function controlFor(property: Record<string, unknown>): Pick<FormField, 'kind' | 'choices'> {
  const { type, enum: choices } = property;
  if (Array.isArray(choices)) return { kind: 'choice', choices };
  if (type === 'boolean') return { kind: 'choice', choices: [true, false] };
  if (type === 'number' || type === 'integer') return { kind: type, choices: [] };
  return { kind: type === 'string' ? 'text' : 'json', choices: [] };
}

export function formFields(schema: unknown): FormField[] {
  const { properties, required } = recordOf(schema);
  return Object.entries(recordOf(properties)).map(([name, value]) => {
    const property = recordOf(value);
    return {
      name,
      description: typeof property.description === 'string' ? property.description : '',
      required: Array.isArray(required) && required.includes(name),
      placeholder: asTyped(property.default),
      ...controlFor(property),
    };
  });
}

function parsed({ name, kind, choices }: FormField, typed: string): unknown {
  if (kind === 'text') return typed;
  if (kind === 'choice') return choices[Number(typed)];
  if (kind !== 'json') return Number(typed);
  try {
    return JSON.parse(typed);
  } catch {
    throw new Refusal('INVALID_INPUT', `${name} is not JSON.`, 'Write it like ["a", "b"] or {"a": 1}.');
  }
}

/** An empty field is left out, so that the tool's default applies. A choice is typed as its index. */
export function formInput(fields: FormField[], typedInto: (name: string) => string): Record<string, unknown> {
  const filled = fields.filter(({ name }) => typedInto(name) !== '');
  return Object.fromEntries(filled.map((field) => [field.name, parsed(field, typedInto(field.name))]));
}
