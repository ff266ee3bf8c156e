import { VERBS } from '../../../shared/jobs/transitions.ts';
import { RUN_VERBS } from '../../../shared/workflows/run.ts';
import { command, common, repeated } from './program.ts';

export function addJobCommands(): void {
  const job = command('job', 'queue and follow jobs');
  const jobs = () => import('../job.ts');
  command('run <prompt>', 'queue a job; "-" reads the prompt from standard input', job)
    .option('--profile <name>', 'what it runs on', 'default')
    .option('--mode <mode>', 'agent, inference or channel', 'agent')
    .option('--title <text>', 'its name in lists')
    .option('--wait', 'wait, and print its answer')
    .action(async (prompt, flags) => (await jobs()).startJob(common(), prompt, flags));
  command('say <id> <text>', 'send a follow-up', job)
    .option('--wait', 'wait, and print its answer')
    .action(async (id, text, flags) => (await jobs()).followUp(common(), id, text, flags));
  command('list', 'list the newest jobs', job).action(async () => (await jobs()).listJobs(common()));
  command('show <id>', 'show a job and its answer', job).action(async (id) => (await jobs()).showJob(common(), id));
  for (const verb of VERBS) {
    command(`${verb} <id>`, `${verb} a job`, job).action(async (id) => (await jobs()).commandJob(common(), id, verb));
  }
}

export function addWorkflowCommands(): void {
  const workflow = command('workflow', 'save templates, and run them');
  const workflows = () => import('../workflow.ts');
  command('save <file>', 'save a template from a JSON file; "-" reads standard input', workflow).action(async (file) =>
    (await workflows()).saveTemplate(common(), file),
  );
  command('delete <template>', 'delete a template', workflow).action(async (id) =>
    (await workflows()).deleteTemplate(common(), id),
  );
  command('list', 'list the templates and the newest runs', workflow).action(async () =>
    (await workflows()).listWorkflows(common()),
  );
  command('run <template>', 'start a run', workflow)
    .option('--input <name=value>', 'one of its inputs (repeatable)', repeated)
    .option('--wait', "wait, and print the last step's answer")
    .action(async (id, flags) => (await workflows()).startRun(common(), id, flags));
  command('show <id>', 'show a run and its steps', workflow).action(async (id) =>
    (await workflows()).showRun(common(), id),
  );
  for (const verb of RUN_VERBS) {
    command(`${verb} <id>`, `${verb} a run`, workflow).action(async (id) =>
      (await workflows()).commandRun(common(), id, verb),
    );
  }
}
