import { hash } from 'node:crypto';
import * as z from 'zod';
import { type Action, decision, newAction, pendingActions, propose, spend } from '../../shared/approvals/action.ts';
import { withoutSecrets } from '../../shared/conversation/redact.ts';
import { requireUnpaused } from '../../shared/handoffs/lockdown.ts';
import type { Executor } from '../../shared/host/gateway.ts';
import { isInBrowser } from '../../shared/jobs/abilities.ts';
import { clientOf } from '../../shared/jobs/privacy.ts';
import type { NamedAction } from '../../shared/named-actions/declaration.ts';
import {
  type Invocation,
  invoke,
  NAMED_ACTION,
  type ParameterValues,
  parameterValues,
  usageOf,
} from '../../shared/named-actions/request.ts';
import { Refusal } from '../../shared/refusal.ts';
import { after, DAY } from '../../shared/time.ts';
import type { Caller, Incoming } from '../http/route.ts';
import type { FeatureParts } from '../jobs/feature-parts.ts';
import { shellLine } from '../setup/shell.ts';
import type { Outcome } from './execute.ts';
import { runLog } from './run-log.ts';

const MOST_PENDING = 20;

/** The credential's command stays in the config. The digest ties the approval to it all the same. */
export const payloadSchema = z.object({
  name: z.string(),
  values: parameterValues,
  project: z.string().nullable(),
  digest: z.string(),
});

const digestOf = (declaration: NamedAction) => hash('sha256', JSON.stringify(declaration));

function fieldsOf({ description, argv, directory, credential }: Invocation, project: string | null, reason: string) {
  const fields = [
    { label: 'Does', value: description },
    { label: 'Runs', value: shellLine(argv) },
    { label: 'In', value: directory },
    { label: 'Credential', value: credential ? `From ${credential.argv[0]}, for this run only` : '' },
    { label: 'Asked from', value: project ?? '' },
    { label: 'Reason given', value: withoutSecrets(reason) },
  ];
  return fields.filter(({ value }) => value);
}

export type NamedActions = ReturnType<typeof startNamedActions>;

/** The actions that the owner declared in the config. Anyone may ask; the gateway decides. */
export function startNamedActions({ db, core, config, announce, signal, warn }: FeatureParts) {
  const { state } = core;
  const log = runLog(db, core, announce);
  const declared = new Map(Object.entries(config.actions));

  function openTo(caller: Caller | null) {
    const isOpen = (projects?: string[]) => !caller?.project || (projects?.includes(caller.project) ?? true);
    return [...declared]
      .filter(([, { projects }]) => isOpen(projects))
      .map(([name, action]) => ({
        name,
        usage: usageOf(name, action),
        description: action.description,
        tier: action.tier,
      }));
  }

  async function ask({ caller, actor }: Incoming, name: string, given: ParameterValues, reason = ''): Promise<string> {
    const names = openTo(caller).map((action) => action.name);
    const settings = names.includes(name) && declared.get(name);
    if (!settings) {
      const hint = names.length ? `The actions are ${names.join(', ')}.` : 'The person declares them in the config.';
      throw new Refusal('ACTION_NOT_FOUND', `No action is named ${JSON.stringify(name)}.`, hint);
    }
    const invocation = invoke(name, settings, given);
    const project = caller?.project ?? null;
    const payload = { name, values: invocation.values, project, digest: digestOf(settings) };
    const title = [`Run ${name}`, ...Object.entries(invocation.values).map((entry) => entry.join('='))].join(' ');
    const client = clientOf(caller);

    const { id, isNew } = await core.decide(actor, (call) => {
      requireUnpaused(state);
      const pending = pendingActions(state, call.now).filter(({ kind }) => kind === NAMED_ACTION);
      const same = pending.find(
        (one) => one.client === client && JSON.stringify(one.payload) === JSON.stringify(payload),
      );
      if (same) return { value: { id: same.id, isNew: false }, changes: {} };
      if (pending.length >= MOST_PENDING) {
        throw new Refusal('TOO_MANY', `${MOST_PENDING} actions already wait for the person.`, 'Ask again later.');
      }
      const id = `n-${call.uuid().slice(0, 8)}`;
      const terms = { tier: settings.tier, title, fields: fieldsOf(invocation, project, reason), payload };
      const about = { id, kind: NAMED_ACTION, session_key: null, client, announce: true };
      const action = newAction({ ...about, ...terms, expires_at: after(call.now, DAY) }, call);
      return { value: { id, isNew: true }, changes: propose(action, call) };
    });
    if (isNew && !isInBrowser(caller)) announce(`${actor} asks for an action`, `${title}.`);
    return id;
  }

  function approved(action: Action): Invocation {
    const { name, values, digest } = payloadSchema.parse(action.payload);
    const settings = declared.get(name);
    if (settings && digestOf(settings) === digest) return invoke(name, settings, values);
    throw new Refusal(
      'STALE_APPROVAL',
      `The config of "${name}" changed after this was asked, so it did not run.`,
      'Reject it, and ask again.',
    );
  }

  async function carryOut(action: Action): Promise<void> {
    const outcome: Outcome = await (await import('./execute.ts')).execute(approved(action), signal);
    if (!signal.aborted) await log.finish(action, outcome);
  }

  // Spent and logged as started before it runs, so that no crash can make it run twice.
  const executor: Executor = {
    onApproval(action, call) {
      requireUnpaused(state);
      log.start(action.id, approved(action).name);
      return { actions: [spend(action)], events: [decision(action, call, 'deck_action_started', action.title)] };
    },
  };
  core.journal.subscribe((events) => {
    for (const { category, kind, data } of events) {
      const action = category === 'decision' && kind === 'deck_action_started' && state.action(String(data?.action_id));
      if (action) carryOut(action).catch(warn);
    }
  }, signal);
  log.recover().catch(warn);

  return { openTo, ask, log, executors: { [NAMED_ACTION]: executor } };
}
