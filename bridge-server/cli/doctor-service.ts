import type { SourceStatus } from '../../shared/api.ts';
import type { Paths } from '../setup/paths.ts';
import { selfCommand } from '../setup/self.ts';
import { loginService } from '../upkeep/login-service.ts';
import type { Surroundings } from '../upkeep/surroundings.ts';
import { type Check, ok, warning } from './doctor-check.ts';
import { describeRunning, type RunningRelay } from './service-state.ts';

type Findings = Surroundings & { sources: SourceStatus[] };

/** It is optional, so doing without it is no warning. */
export function checkService(paths: Paths, relay: RunningRelay | null): Check {
  const service = loginService();
  const installed = service.installed();
  const install = `${selfCommand(paths)} service install`;
  if (!installed) return ok('Service', `None. To start the relay at login: ${install}`);
  if (installed.home !== paths.home) return warning('Service', `It serves another state directory, ${installed.home}`);
  const problem = service.problem(installed);
  if (problem) return warning('Service', `It will not start at login: ${problem}. Run: ${install}`);
  return (relay ? ok : warning)('Service', describeRunning(relay, service.manager.log));
}

function byName({ programs, sources }: Findings): Map<string, string | null> {
  const agents = sources.flatMap(({ name, program, looked_in, install_command }): [string, string | null][] =>
    install_command
      ? [
          [name, program],
          [`${name}'s sessions`, looked_in.join(', ')],
        ]
      : [],
  );
  return new Map([...agents, ...Object.entries(programs)]);
}

/** Compares what each finds, not their variables: two PATHs that lead to the same programs are as good as one. */
export function compareWithShell(relay: Findings & RunningRelay, shell: Findings): Check[] {
  const remedy = relay.is_service ? 'Install the service again from this shell.' : 'Restart it from this shell.';
  const here = byName(shell);
  const differences = [...byName(relay)]
    .filter(([name, found]) => here.has(name) && here.get(name) !== found)
    .map(
      ([name, found]) =>
        `For ${name}, the relay has ${found ?? 'none'} and this shell ${here.get(name) ?? 'none'}. ${remedy}`,
    );
  const missing = shell.secret_variables.filter((name) => !relay.secret_variables.includes(name));
  if (missing.length) differences.push(`The relay and its jobs run without this shell's ${missing.join(', ')}.`);
  return differences.length
    ? differences.map((detail) => warning('Environment', detail))
    : [ok('Environment', 'The relay finds the same programs and folders as this shell')];
}
