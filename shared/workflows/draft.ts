import type { Step, Template } from './template.ts';

/** A step in the editor. Its id can be half typed, so `needs` holds keys. */
export interface DraftStep extends Omit<Step, 'needs'> {
  key: number;
  needs?: number[];
}

export interface Draft extends Omit<Template, 'inputs' | 'steps'> {
  /** Names, with commas or spaces between them. */
  inputs: string;
  steps: DraftStep[];
}

export function draftOf({ inputs, steps, ...rest }: Template): Draft {
  const keyOf = (id: string) => steps.findIndex((step) => step.id === id);
  return {
    ...rest,
    inputs: inputs.join(', '),
    steps: steps.map((step, key) => ({ ...step, key, needs: step.needs?.map(keyOf) })),
  };
}

export function withNewStep(draft: Draft, profile: string): Draft {
  const key = Math.max(-1, ...draft.steps.map((step) => step.key)) + 1;
  const step: DraftStep = { key, id: `step-${key + 1}`, profile, prompt: '', mode: 'agent', approval: false };
  return { ...draft, steps: [...draft.steps, step] };
}

/** A step that has lost one of its needs waits for every earlier step again, so that it never starts too soon. */
export function withSteps(draft: Draft, steps: DraftStep[]): Draft {
  const isIntact = ({ needs }: DraftStep, index: number) =>
    needs?.every((key) => steps.slice(0, index).some((earlier) => earlier.key === key));
  return {
    ...draft,
    steps: steps.map((step, index) => (isIntact(step, index) ? step : { ...step, needs: undefined })),
  };
}

export function templateOf({ id, description, inputs, steps }: Draft): Template {
  const idsOf = (keys: number[]) => steps.filter(({ key }) => keys.includes(key)).map((step) => step.id.trim());
  return {
    id: id.trim(),
    description,
    inputs: inputs.split(/[\s,]+/).filter(Boolean),
    steps: steps.map(({ key: _key, needs, ...step }) => ({
      ...step,
      id: step.id.trim(),
      needs: needs && idsOf(needs),
    })),
  };
}
