import type { Command } from 'commander';
import { command, common, list, repeated } from './program.ts';

const reporting = () => import('../deck-reporting.ts');
const map = () => import('../deck-map.ts');
const projects = () => import('../deck-projects.ts');
const files = () => import('../deck-files.ts');

const inProject = (usage: string, description: string, parent?: Command) =>
  command(usage, description, parent).option('--project <name>', "its id, name or alias (default: this folder's)");

const withLabels = (self: Command) => self.option('--labels <key:value>', 'separated by commas (repeatable)', list);

function addProjects(): void {
  const parent = command('projects', 'the projects that agents report into');
  const withSettings = (self: Command) =>
    withLabels(self)
      .option('--name <text>', 'what it is called')
      .option('--aliases <names>', 'other names for it, separated by commas', list)
      .option('--summary <text>', 'what it is');
  parent
    .command('list', { isDefault: true })
    .description('list them')
    .action(async () => (await projects()).listProjects(common()));
  withSettings(command('add [folder]', "add a folder's project (default: this folder's)", parent))
    .option('--no-code', 'a project with no folder on this machine; needs --name')
    .action(async (folder, flags) => (await projects()).addProject(common(), folder, flags));
  withSettings(command('edit [project]', 'change one; a list replaces the earlier one', parent))
    .option('--dir <path>', 'where its code is now')
    .action(async (project, flags) => (await projects()).editProject(common(), project, flags));
  command('remove <project>', 'delete one with all its entries; its folder stays', parent)
    .option('--yes', 'confirm it')
    .action(async (project, flags) => (await projects()).removeProject(common(), project, flags));
}

function addTasks(): void {
  const withFields = (self: Command) => withLabels(self).option('--priority <P0-P3>', 'P0 is the most urgent');
  const withNotes = (self: Command) => withFields(self).option('--notes <text>', 'details');
  const status = ['--status <word>', 'idea, todo, doing, blocked, done or dropped'] as const;
  const save = async (input: object) => (await reporting()).saveTask(common(), input);
  const show = async (input: object) => (await reporting()).listTasks(common(), input);

  const task = command('task', "a project's tasks");
  withNotes(inProject('add <title>', 'add one', task))
    .option(...status)
    .action((title, flags) => save({ ...flags, title, action: 'create' }));
  withNotes(inProject('edit <task>', 'change one, by id or title', task))
    .option(...status)
    .option('--title <text>', 'its new title')
    .action((id, flags) => save({ ...flags, id }));
  inProject('done <task>', 'close one', task).action((id, flags) => save({ ...flags, id, status: 'done' }));
  withFields(inProject('list', 'list the open ones', task))
    .option(...status)
    .action(show);

  const idea = command('idea', 'tasks that nobody has committed to');
  withNotes(inProject('add <title>', 'add one', idea)).action((title, flags) =>
    save({ ...flags, title, action: 'create', status: 'idea' }),
  );
  withFields(inProject('list', 'list them', idea)).action((flags) => show({ ...flags, status: 'idea' }));
}

function addMap(): void {
  const component = command('component', "the parts of a project's map");
  inProject('save <component>', 'add or change one', component)
    .option('--name <text>', 'its new name')
    .option('--summary <text>', 'what it does')
    .option('--level <level>', 'context, container or component')
    .option('--parent <component>', 'what holds it')
    .option('--paths <glob>', "a file, folder or glob from the repository's root (repeatable)", repeated)
    .option('--status <word>', 'planned, exists or external')
    .option('--uses <edge>', 'such as "db" or "db: reads orders" (repeatable)', repeated)
    .action(async (id, flags) => (await map()).saveComponent(common(), id, flags));

  const flow = command('flow', 'paths along the edges of the map');
  inProject('save <flow>', 'add or change one', flow)
    .option('--name <text>', 'its new name')
    .option('--step <step>', 'such as "web -> api: sends the order" (repeatable)', repeated)
    .action(async (id, flags) => (await map()).saveFlow(common(), id, flags));

  for (const [kind, parent] of [['component', component] as const, ['flow', flow] as const]) {
    inProject('list', 'list them', parent).action(async (flags) => (await map()).listMap(common(), kind, flags));
    inProject(`remove <${kind}>`, 'remove one', parent).action(async (id, flags) =>
      (await map()).removeFromMap(common(), { ...flags, kind, id }),
    );
  }
  inProject('measure', "recount each component's files").action(async (flags) =>
    (await map()).measure(common(), flags),
  );
}

function addActions(): void {
  const actions = () => import('../deck-actions.ts');
  const wait = ['--wait', 'wait for its outcome'] as const;
  const parent = command('action', 'the named actions in the config, such as a deploy');
  command('list', 'list them', parent).action(async () => (await actions()).listActions(common()));
  command('ask <name> [key=value...]', 'ask for one, which runs once it is approved', parent)
    .option('--reason <text>', 'why it should run')
    .option(...wait)
    .action(async (name, pairs, flags) => (await actions()).askForAction(common(), name, pairs, flags));
  command('show <id>', 'show what became of a request', parent)
    .option(...wait)
    .action(async (id, flags) => (await actions()).showAction(common(), id, flags));
}

export function addDeckCommands(): void {
  command('chat <text...>', 'ask the deck, such as: tasks p0 area:ai')
    .option('--project <name>', 'only this project')
    .action(async (words, flags) => (await import('../chat.ts')).chat(common(), words.join(' '), flags));
  addProjects();
  withLabels(inProject('brief [section]', 'what exists, what is to do, and what waits for you'))
    .option('--search <words>', 'only entries with all of them')
    .action(async (section, flags) => (await reporting()).brief(common(), section, flags));
  withLabels(inProject('report <summary>', 'record a run'))
    .option('--outcome <word>', 'done, partial or failed')
    .option('--tasks <task>', 'one that it worked on (repeatable)', repeated)
    .option('--closes <task>', 'one that it finished (repeatable)', repeated)
    .option(
      '--session <id>',
      'the session whose costs then carry the labels (default: that of the agent that runs this)',
    )
    .action(async (summary, flags) => (await reporting()).report(common(), summary, flags));
  addTasks();
  addMap();
  addActions();
  inProject('ask [question]', 'put a decision to the person')
    .option('--context <text>', 'what they need to know')
    .option('--option <text>', 'an answer to choose from (repeatable)', repeated)
    .option('--id <decision>', 'read an earlier one instead')
    .option('--wait', 'wait, and print the answer')
    .action(async (question, flags) => (await reporting()).ask(common(), question, flags));
  command('answer <decision> <text>', 'answer a decision')
    .option('--project <name>', 'needed only where two projects share the id')
    .action(async (id, text, flags) => (await reporting()).answerDecision(common(), id, text, flags));
  inProject('export [file]', 'write BRIDGE.md, or a .json file; "-" prints Markdown, and --json alone prints JSON')
    .option('--force', 'replace a file that was written or edited by someone else')
    .action(async (file, flags) => (await files()).exportProject(common(), file, flags));
  inProject('import <file>', 'merge a JSON export into the project').action(async (file, flags) =>
    (await files()).importProject(common(), file, flags),
  );
  inProject('pulls', 'log merged pull requests as runs, through gh')
    .option('--limit <count>', 'how many of the newest to read', '100')
    .action(async (flags) => (await import('../deck-pulls.ts')).logPullRequests(common(), flags));
}
