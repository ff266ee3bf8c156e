import { Machine } from '../../../tests/rig/machine.ts';
import { startRelay } from '../../../tests/rig/relay.ts';
import type { Figure } from '../figure.ts';
import { sideBySide } from '../sampling.ts';
import { BARE_SERVER, RELAY, startServer } from '../servers.ts';
import { generateHistory } from '../transcripts.ts';

export async function measure(): Promise<Figure[]> {
  await using machine = new Machine();
  const { files } = generateHistory({ folder: machine.claudeDir, bytes: 500e6 });
  const first = await startRelay(machine);
  const headers = { Authorization: `Bearer ${await first.token()}` };
  await first.stop();

  // The overview waits until the relay has looked at every transcript that it is going to.
  async function timeToAnswer(argv: string[]): Promise<number> {
    const start = performance.now();
    await using server = await startServer(machine, argv);
    const response = await fetch(`${server.url}/relay/api/overview`, { headers });
    const body = await response.text();
    if (!response.ok) throw new Error(body);
    return performance.now() - start;
  }

  const { ours, baseline } = await sideBySide(15, {
    ours: () => timeToAnswer(RELAY),
    baseline: () => timeToAnswer(BARE_SERVER),
  });
  return [
    {
      what: `Start to first list of sessions, with 500 MB in ${files} old transcripts`,
      value: ours,
      unit: 'ms',
      baseline: { what: "a bare server's start", value: baseline },
      target: { atMost: 4 },
    },
  ];
}
