import { DATA_NOTICE, type Overview } from '../../shared/deck/brief.ts';
import type { Decision, Run, Task } from '../../shared/deck/model.ts';
import { SECTIONS } from '../../shared/deck/sections.ts';
import { parse } from '../../shared/parse.ts';
import { visible } from '../../shared/text.ts';
import { briefTool, LONGEST_WAIT } from '../../shared/tools/deck-tools.ts';
import { connectToRelay } from './client.ts';
import { type InProject, openProject } from './deck-client.ts';
import { sectionTable } from './deck-tables.ts';
import { answer, bold, type Common, dim, warn } from './output.ts';

function describeOverview(overview: Overview): string[] {
  const filled = SECTIONS.filter((section) => overview[section].total);
  if (!filled.length)
    return ['Nothing here. Start with "bridgedeck task add TITLE" or "bridgedeck component save NAME".'];
  return filled.map((section) => {
    const { items, total } = overview[section];
    const rest = total > items.length ? `\n"bridgedeck brief ${section}" shows all ${total}.` : '';
    return `${bold(`${section} (${total})`)}\n${sectionTable(section, items)}${rest}`;
  });
}

export async function brief(common: Common, given: string | undefined, flags: InProject): Promise<void> {
  const { section } = parse(briefTool.input, { section: given }, 'See "bridgedeck brief --help".');
  const { project, tool, list } = await openProject(common, flags);
  if (section) {
    const items = await list(section, flags);
    return answer(
      common,
      { notice: DATA_NOTICE, [section]: items },
      `${dim(DATA_NOTICE)}\n\n${sectionTable(section, items)}`,
    );
  }
  const overview = await tool<Overview & { not_measured?: string }>('bridge_brief', flags);
  if (overview.not_measured) warn(overview.not_measured);
  const title = visible([project.name, project.summary].filter(Boolean).join(': '));
  answer(common, overview, [dim(DATA_NOTICE), bold(title), ...describeOverview(overview)].join('\n\n'));
}

/** The session of the agent whose shell this is. Where one agent runs inside another, it cannot be told. */
async function shellSession({ paths }: Common): Promise<string | undefined> {
  const adapters = (await import('../agents/index.ts')).createAdapters({ paths, command: 'bridgedeck' });
  const ids = adapters.flatMap(({ sessionVariable }) => (sessionVariable && process.env[sessionVariable]) || []);
  return new Set(ids).size === 1 ? ids[0] : undefined;
}

export async function report(common: Common, summary: string, { session, ...flags }: InProject & { session?: string }) {
  const { tool } = await openProject(common, flags);
  const { run, closed } = await tool<{ run: Run; closed: string[] }>('bridge_report', {
    ...flags,
    summary,
    session_id: session ?? (await shellSession(common)),
  });
  const closing = closed.length ? `, and closed ${closed.join(', ')}` : '';
  answer(common, { run, closed }, `Recorded ${run.id} in ${run.project}${closing}.`);
}

export async function saveTask(common: Common, input: InProject): Promise<void> {
  const { task } = await (await openProject(common, input)).tool<{ task: Task }>('bridge_task', input);
  answer(common, { task }, sectionTable('tasks', [task]));
}

export async function listTasks(common: Common, flags: InProject): Promise<void> {
  const tasks = await (await openProject(common, flags)).list('tasks', flags);
  answer(common, { tasks }, sectionTable('tasks', tasks));
}

export async function ask(
  common: Common,
  question: string | undefined,
  { option, wait, ...flags }: InProject & { option?: string[]; wait?: boolean },
): Promise<void> {
  const { tool } = await openProject(common, flags);
  const call = async (input: object) => (await tool<{ decision: Decision }>('bridge_ask', input)).decision;
  let decision = await call({ ...flags, question, options: option });
  const waiting = `${decision.id} waits. "bridgedeck ask --id ${decision.id}" reads its answer.`;
  if (wait && decision.answer === null) warn(waiting);
  while (wait && decision.answer === null) decision = await call({ id: decision.id, wait_seconds: LONGEST_WAIT });
  answer(common, { decision }, visible(decision.answer ?? waiting));
}

export async function answerDecision(common: Common, id: string, text: string, flags: InProject): Promise<void> {
  const path = `deck/decisions/${encodeURIComponent(id)}/answer`;
  const answered = await connectToRelay(common.paths).post<{ decision: Decision }>(path, { ...flags, answer: text });
  answer(common, answered, sectionTable('answers', [answered.decision]));
}
