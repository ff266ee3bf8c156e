import type { Recount } from '../../shared/deck/measurement.ts';
import type { Component, Flow, Project } from '../../shared/deck/model.ts';
import { Refusal } from '../../shared/refusal.ts';
import { type InProject, openProject } from './deck-client.ts';
import { sectionTable } from './deck-tables.ts';
import { answer, type Common } from './output.ts';

const TOOL = 'bridge_component';

function edgeOf(text: string) {
  const [to = '', ...label] = text.split(/:\s/);
  return { to, label: label.join(': ') };
}

function stepOf(text: string) {
  const [from, ...rest] = text.split('->');
  if (!rest.length) {
    throw new Refusal(
      'INVALID_INPUT',
      `--step "${text}" has no arrow.`,
      'Write it like "web -> api: sends the order".',
    );
  }
  const { to, label } = edgeOf(rest.join('->'));
  return { from, to, text: label };
}

export async function saveComponent(
  common: Common,
  id: string,
  flags: InProject & { paths?: string[]; uses?: string[] },
) {
  // An empty value empties the list.
  const input = { ...flags, id, paths: flags.paths?.filter(Boolean), uses: flags.uses?.filter(Boolean).map(edgeOf) };
  const { component } = await (await openProject(common, flags)).tool<{ component: Component }>(TOOL, input);
  answer(common, { component }, sectionTable('components', [component]));
}

export async function saveFlow(common: Common, id: string, { step, ...flags }: InProject & { step?: string[] }) {
  const input = { ...flags, id, kind: 'flow', steps: step?.map(stepOf) };
  const { flow } = await (await openProject(common, flags)).tool<{ flow: Flow }>(TOOL, input);
  answer(common, { flow }, sectionTable('flows', [flow]));
}

export async function listMap(common: Common, kind: 'component' | 'flow', flags: InProject): Promise<void> {
  const section = `${kind}s` as const;
  const items = await (await openProject(common, flags)).list(section);
  answer(common, { [section]: items }, sectionTable(section, items));
}

export async function removeFromMap(common: Common, input: InProject): Promise<void> {
  const { tool } = await openProject(common, input);
  const { removed } = await tool<{ removed: string }>(TOOL, { ...input, action: 'remove' });
  answer(common, { removed }, `Removed ${removed}.`);
}

export async function measure(common: Common, flags: InProject): Promise<void> {
  const { tool, list } = await openProject(common, flags);
  const { measured, appeared, vanished } = await tool<Recount & Pick<Project, 'measured'>>('bridge_measure', {});
  const components = await list('components');
  const news = [...appeared.map((id) => `${id} now exists.`), ...vanished.map((id) => `${id} no longer exists.`)];
  answer(
    common,
    { measured, appeared, vanished, components },
    [sectionTable('components', components), ...news].join('\n'),
  );
}
