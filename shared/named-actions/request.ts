import * as z from 'zod';
import { parse } from '../parse.ts';
import { type NamedAction, type Parameter, PLACEHOLDER } from './declaration.ts';

export const NAMED_ACTION = 'named_action';

export const parameterValues = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]));
export type ParameterValues = z.infer<typeof parameterValues>;

/** An action with its parameters filled in. */
export type Invocation = Omit<NamedAction, 'parameters'> & { name: string; values: ParameterValues };

const freeText = z
  .string()
  .max(1000)
  .regex(/^(?!-)[^\p{Cc}\p{Bidi_Control}]+$/u, 'Expected one line of text that does not start with a dash');

/** A value may come as text, as it does from the chat. */
function schemaOf(parameter: Parameter): z.ZodType<ParameterValues[string]> {
  const asText = z.union([z.string(), z.number(), z.boolean()], 'Expected a value').transform(String);
  switch (parameter.type) {
    case 'choice':
      return asText.pipe(z.enum(parameter.values));
    case 'boolean':
      return asText.pipe(z.stringbool());
    case 'text':
      return asText.pipe(freeText);
    case 'integer':
      return asText
        .pipe(z.string().regex(/^-?\d+$/, 'Expected a whole number'))
        .transform(Number)
        .pipe(
          z
            .int()
            .min(parameter.min)
            .max(parameter.max ?? Number.MAX_SAFE_INTEGER),
        );
  }
}

function fieldOf(parameter: Parameter): z.ZodType<ParameterValues[string]> {
  const [schema, fallback] = [schemaOf(parameter), parameter.default];
  if (fallback === undefined) return schema;
  // The owner's own text may be what a caller may not send, such as nothing at all.
  return parameter.type === 'text' ? schema.default(fallback) : schema.prefault(fallback);
}

function rangeOf(parameter: Parameter): string {
  if (parameter.type === 'choice') return parameter.values.join('|');
  if (parameter.type === 'integer') return `${parameter.min}..${parameter.max ?? ''}`;
  return parameter.type === 'text' ? 'TEXT' : 'true|false';
}

/** "deploy environment=staging|production [replicas=0..9]" */
export function usageOf(name: string, { parameters }: NamedAction): string {
  const parts = Object.entries(parameters).map(([key, parameter]) => {
    const part = `${key}=${rangeOf(parameter)}`;
    return parameter.default === undefined ? part : `[${part}]`;
  });
  return [name, ...parts].join(' ');
}

export function invoke(name: string, declared: NamedAction, given: ParameterValues): Invocation {
  const { argv, credential, parameters: named, ...rest } = declared;
  const parameters = Object.entries(named);
  const schema = z.strictObject(Object.fromEntries(parameters.map(([key, each]) => [key, fieldOf(each)])));
  const values = parse(schema, given, `It takes: ${usageOf(name, declared)}`);
  const fill = (command: string[]) => command.map((part) => part.replace(PLACEHOLDER, (_, key) => `${values[key]}`));
  return {
    ...rest,
    name,
    values,
    argv: fill(argv),
    credential: credential && { ...credential, argv: fill(credential.argv) },
  };
}
