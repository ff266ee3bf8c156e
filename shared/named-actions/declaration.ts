import * as z from 'zod';

const identifier = z.string().regex(/^[a-z][a-z0-9_]{0,39}$/, 'Expected a lower-case name such as environment');
const variable = z.string().regex(/^[A-Za-z_]\w*$/, 'Expected the name of an environment variable');
const argv = z.array(z.string()).min(1).max(100);

const parameter = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('choice'), values: z.array(z.string()).min(1), default: z.string().optional() }),
  z.strictObject({
    type: z.literal('integer'),
    min: z.int().default(0),
    max: z.int().optional(),
    default: z.int().optional(),
  }),
  z.strictObject({ type: z.literal('boolean'), default: z.boolean().optional() }),
  z.strictObject({ type: z.literal('text'), default: z.string().optional() }),
]);
export type Parameter = z.infer<typeof parameter>;

const credentialSchema = z.strictObject({
  argv,
  /** The variable that gets what the command prints. Or, for JSON, each variable with the path of its field. */
  env: z.union([variable, z.record(variable, z.string())]),
});

/** `${HOME}` is a shell's, not ours. */
export const PLACEHOLDER = /(?<!\$)\{([a-z][a-z0-9_]*)\}/g;

const settings = z.strictObject({
  description: z.string().max(300).default(''),
  argv,
  parameters: z.record(identifier, parameter).default({}),
  tier: z.literal([1, 2]).default(2),
  // Never the asker's own directory, where an agent could put a script of that name.
  directory: z
    .string()
    .regex(/^(?:~(?:$|[\\/])|[\\/]|[A-Za-z]:)/, 'Expected an absolute path, or one that starts with ~')
    .default('~'),
  /** The projects whose agents may ask. All, unless named. */
  projects: z.array(z.string()).optional(),
  credential: credentialSchema.optional(),
  timeout_minutes: z.number().positive().max(1440).default(15),
});
export type NamedAction = z.infer<typeof settings>;

function faultsOf(command: string[], parameters: NamedAction['parameters']): string[] {
  return command.flatMap((argument, position) =>
    [...argument.matchAll(PLACEHOLDER)].flatMap(([placeholder, name = '']) => {
      if (!Object.hasOwn(parameters, name)) return `${placeholder} is not among its parameters`;
      // Inside a longer argument, such as a shell's script, free text could become code.
      const standsAlone = position > 0 && argument.replace(/^--?[\w-]+=/, '') === placeholder;
      if (parameters[name]?.type !== 'text' || standsAlone) return [];
      return `${placeholder} is free text, so it must be a whole argument after the program, or follow --flag=`;
    }),
  );
}

/** `actions` in the config. */
export const namedActionsSchema = z
  .record(
    z.string().regex(/^[a-z][a-z0-9_-]{0,39}$/, 'Expected a lower-case name such as deploy'),
    settings.superRefine(({ argv, credential, parameters }, context) => {
      for (const command of [argv, credential?.argv ?? []]) {
        for (const message of faultsOf(command, parameters)) context.addIssue({ code: 'custom', message });
      }
    }),
  )
  .default({});
