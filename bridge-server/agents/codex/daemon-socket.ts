import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { connect } from 'node:net';
import WebSocket from 'ws';
import { SECOND } from '../../../shared/time.ts';
import { parseJson } from '../json-lines.ts';
import { type Ask, type OnNotice, rpcClient } from './app-server.ts';

export interface DaemonConnection {
  ask: Ask;
  answer(id: unknown, result: object): void;
  closed: AbortSignal;
  isOpen(): boolean;
  close(): void;
}

/** Joins a daemon that is already running. It rejects if there is none, and never starts one. */
export async function joinDaemon(path: string, onNotice?: OnNotice): Promise<DaemonConnection> {
  // The path is a link, and may itself be too long for a socket.
  const address = realpathSync(path);
  const socket = new WebSocket('ws://localhost/', {
    createConnection: () => connect(address),
    perMessageDeflate: false,
    handshakeTimeout: 2 * SECOND,
  });
  const client = rpcClient((message) => socket.send(JSON.stringify(message)), onNotice);
  socket.on('message', (data) => client.receive(parseJson(String(data))));
  socket.on('error', client.closed).on('close', client.closed);
  const closing = new AbortController();
  socket.on('close', () => closing.abort());
  try {
    await once(socket, 'open');
    await client.greet();
  } catch (error) {
    socket.terminate();
    throw error;
  }
  return {
    ask: client.ask,
    answer: (id, result) => socket.send(JSON.stringify({ id, result })),
    closed: closing.signal,
    isOpen: () => socket.readyState === WebSocket.OPEN,
    close: () => socket.terminate(),
  };
}
