import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import * as z from 'zod';
import { sendJson } from './loopback.ts';
import type { Machine } from './machine.ts';
import { writeFiles } from './repository.ts';

const listOfMerged = z.object({ variables: z.object({ state: z.tuple([z.literal('MERGED')]) }) });

/** Puts the real `gh` on the machine. All its requests go to a socket, where GitHub has these merged pull requests. */
export async function installGh(machine: Machine, nodes: object[]): Promise<void> {
  const server = createServer(async (request, response) => {
    const isKnown = listOfMerged.safeParse(await json(request).catch(() => null)).success;
    const pullRequests = { totalCount: nodes.length, nodes, pageInfo: { hasNextPage: false } };
    sendJson(response, isKnown ? 200 : 404, { data: { repository: { pullRequests } } });
  });
  const socket = join(machine.root, 'github.sock');
  await once(machine.own(server).listen(socket), 'listening');
  writeFiles(machine.home, { '.config/gh/config.yml': `http_unix_socket: ${socket}\n` });
  machine.link('gh');
  Object.assign(machine.env, { GH_TOKEN: 'made-up', GH_NO_UPDATE_NOTIFIER: '1', GH_TELEMETRY: 'false' });
}
