import { parentPort } from 'node:worker_threads';
import { failure, Refusal } from '../../shared/refusal.ts';
import { stageTransfer } from './stage.ts';

parentPort?.on('message', async (request) => {
  try {
    parentPort?.postMessage(await stageTransfer(request));
  } catch (error) {
    // An error loses its class on the way between threads.
    if (!(error instanceof Refusal)) throw error;
    parentPort?.postMessage(failure(error));
  }
});
