import * as z from 'zod';
import type { Launch } from '../../headless/cli.ts';
import type { Ending, Voice } from '../../headless/driver.ts';
import type { AgentRun } from '../../worker.ts';
import { type Control, startControl } from '../control.ts';
import { MODE_OF_LEVEL } from '../portable.ts';
import { describeCall } from '../tool-call.ts';
import { followTurns, greet, TURN_FLAGS, userBlocks } from './stream.ts';
import { observeChildren, observeTools } from './tools.ts';

const permissionSchema = z.object({
  subtype: z.literal('can_use_tool'),
  tool_name: z.string(),
  tool_use_id: z.string(),
  input: z.record(z.string(), z.unknown()),
});

/** Nobody is there to answer, or to come back later. A change of mode could widen the permissions. */
const UNATTENDED = 'AskUserQuestion,EnterPlanMode,ExitPlanMode,CronCreate,ScheduleWakeup';

export function startRun(launch: Launch, { resume, model, level }: AgentRun): Control {
  const flags = [
    ...TURN_FLAGS,
    // Plan mode would have the model write a plan, and lets auto mode's check allow commands.
    `--permission-mode=${level === 'read_only' ? 'dontAsk' : MODE_OF_LEVEL[level]}`,
    `--disallowedTools=${UNATTENDED}${level === 'read_only' ? ',Edit,Write,NotebookEdit' : ''}`,
    ...(model ? [`--model=${model}`] : []),
  ];
  // A task in the background would outlive the turn, and be killed with it.
  const env = { ...launch.env, CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' };
  return startControl({ ...launch, env }, flags, resume);
}

const settingsSchema = z.object({
  effective: z.object({ permissions: z.object({ allow: z.array(z.string()).default([]) }).optional() }),
});

const ONLY_READS = /^(?:Read|Grep|Glob|WebFetch|WebSearch)\b/;

/** The person's allow rules outrank the mode, and a rule to ask outranks those. */
async function suspendAllowRules({ ask }: Control): Promise<void> {
  const { permissions } = settingsSchema.parse(await ask({ subtype: 'get_settings' })).effective;
  const rules = permissions?.allow.filter((rule) => !ONLY_READS.test(rule)) ?? [];
  const settings = { permissions: { ask: rules }, sandbox: { autoAllowBashIfSandboxed: false } };
  await ask({ subtype: 'apply_flag_settings', settings });
}

export async function run(control: Control, job: AgentRun, voice: Voice): Promise<Ending> {
  const { cli, answer, sessionId: id } = control;
  const result = followTurns(cli, voice)();
  const denied = observeTools(cli, job.onTool);
  observeChildren(cli, job.onChild);
  answer(permissionSchema, async ({ tool_name, tool_use_id, input }) => {
    const prompt = await describeCall({ tool_name, tool_input: input, cwd: job.cwd });
    if (job.level !== 'read_only' && (await job.mayUse(prompt))) return { behavior: 'allow', updatedInput: input };
    denied.add(tool_use_id);
    return { behavior: 'deny', message: 'Permission for this was not given.' };
  });
  await greet(control);
  if (job.level === 'read_only') await suspendAllowRules(control);
  await job.onSession(id);
  cli.send({ type: 'user', message: { role: 'user', content: userBlocks(job.prompt, job.images) } });
  return result;
}
