import { runInNewContext } from 'node:vm';
import { dereference, Validator } from '@cfworker/json-schema';
import { label, messageOf } from '../../shared/text.ts';

const LONGEST_CHECK_MS = 2000;

type Schema = Record<string, unknown>;

/** Why no answer could be checked against a caller's schema, if that can be told beforehand. */
export function schemaFault(schema: Schema): string | undefined {
  try {
    const known = dereference(structuredClone(schema));
    for (const part of Object.values(known)) {
      if (typeof part !== 'object') continue;
      if (part.__absolute_ref__ && !(part.__absolute_ref__ in known)) return `"${label(`${part.$ref}`)}" is not in it.`;
    }
    return undefined;
  } catch (error) {
    return label(messageOf(error));
  }
}

/** Where a value breaks a schema, if it does. */
export function mismatch(value: unknown, schema: Schema): string | undefined {
  let fault: string | undefined;
  function check(): void {
    const { errors } = new Validator(structuredClone(schema), '2020-12').validate(value);
    fault = errors.map(({ instanceLocation, error }) => `At ${instanceLocation}: ${error}`).join(' ') || undefined;
  }
  try {
    // A caller's `pattern` can backtrack for years, and only a script can be given a time limit.
    runInNewContext('check()', { check }, { timeout: LONGEST_CHECK_MS });
    return fault;
  } catch (error) {
    return `It could not be checked: ${messageOf(error)}.`;
  }
}
