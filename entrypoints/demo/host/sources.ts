import { AGENT_NAMES } from '../../../fixtures/demo/agents.ts';
import type { Sources } from '../../../shared/host/ports.ts';
import { Refusal } from '../../../shared/refusal.ts';

export const nothingToWaitFor = async () => {};

export const sources: Sources = {
  statuses: () =>
    Object.entries(AGENT_NAMES).map(([source, name]) => ({
      source,
      name,
      program: 'simulated',
      looked_in: [],
      install_command: null,
      connected: null,
      connect_command: null,
      problem: null,
    })),
  routesReady: nothingToWaitFor,
  refresh: nothingToWaitFor,
  requireAgent(name) {
    if (Object.hasOwn(AGENT_NAMES, name)) return;
    throw new Refusal('INVALID_INPUT', `The demo has no agent "${name}".`, 'Choose another.');
  },
};
