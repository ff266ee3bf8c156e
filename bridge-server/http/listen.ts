import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer, maxHeaderSize, type Server, STATUS_CODES } from 'node:http';
import { DEFAULT_PORT } from '../../shared/api.ts';
import { failure, Refusal } from '../../shared/refusal.ts';
import { messageOf } from '../../shared/text.ts';

/** What Node itself turns away gets a refusal like any other, where it would get an empty answer. */
function newServer(): Server {
  const tooLong = new Refusal('TOO_LARGE', `The URL and headers are over ${maxHeaderSize} bytes.`, 'Shorten them.');
  return createServer().on('clientError', (error, socket) => {
    if (!('code' in error && error.code === 'HPE_HEADER_OVERFLOW')) return socket.destroy();
    const head = `HTTP/1.1 431 ${STATUS_CODES[431]}\r\nContent-Type: application/json\r\nConnection: close`;
    if (socket.writable) socket.end(`${head}\r\n\r\n${JSON.stringify(failure(tooLong))}`);
  });
}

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
  const server = newServer();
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
  const server = newServer();
  await once(server.listen(address), 'listening');
  if (isFile) chmodSync(address, 0o600);
  return server;
}
