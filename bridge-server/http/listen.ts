import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import { DEFAULT_PORT } from '../../shared/api.ts';
import { Refusal } from '../../shared/refusal.ts';
import { messageOf } from '../../shared/text.ts';

async function listenOn(server: Server, port: number): Promise<number> {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const address = server.address();
  return typeof address === 'object' && address ? address.port : port;
}

/** A port that the person chose is that one or nothing. The default gives way to a free one. */
export async function listenOnLoopback(
  chosen: number | undefined,
  usual = DEFAULT_PORT,
): Promise<{ server: Server; port: number }> {
  const server = createServer();
  try {
    return { server, port: await listenOn(server, chosen ?? usual) };
  } catch (error) {
    if (chosen === undefined) return { server, port: await listenOn(server, 0) };
    const cause = messageOf(error).includes('EADDRINUSE') ? 'is in use' : `cannot be used (${messageOf(error)})`;
    throw new Refusal('PORT_IN_USE', `Port ${chosen} ${cause}.`, 'Choose another with --port, or leave the flag out.');
  }
}

/** Only the holder of the relay's lock may call this, so a socket file that is already there is a dead one. */
export async function listenOnSocket(address: string): Promise<Server> {
  const isFile = process.platform !== 'win32';
  if (isFile) rmSync(address, { force: true });
  const server = createServer();
  await once(server.listen(address), 'listening');
  if (isFile) chmodSync(address, 0o600);
  return server;
}
