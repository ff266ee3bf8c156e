import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { connect } from 'node:net';
import WebSocket from 'ws';
import { SECOND } from '../../../shared/time.ts';
import { type Ask, rpcClient } from './app-server.ts';

export interface DaemonConnection {
  ask: Ask;
  isOpen(): boolean;
  close(): void;
}

/** Joins a daemon that is already running. It rejects if there is none, and never starts one. */
export async function joinDaemon(
  path: string,
  onNotice?: (method: string, params: unknown) => void,
): Promise<DaemonConnection> {
  // The path is a link, and may itself be too long for a socket.
  const address = realpathSync(path);
  const socket = new WebSocket('ws://localhost/', {
    createConnection: () => connect(address),
    perMessageDeflate: false,
    handshakeTimeout: 2 * SECOND,
  });
  const client = rpcClient((text) => socket.send(text), onNotice);
  socket.on('message', (data) => client.receive(String(data)));
  socket.on('error', client.closed).on('close', client.closed);
  try {
    await once(socket, 'open');
    await client.greet();
  } catch (error) {
    socket.terminate();
    throw error;
  }
  return { ask: client.ask, isOpen: () => socket.readyState === WebSocket.OPEN, close: () => socket.terminate() };
}
