import { parentPort, workerData } from 'node:worker_threads';
import { failure, Refusal } from '../../shared/refusal.ts';
import { stageTransfer } from './stage.ts';

try {
  parentPort?.postMessage(await stageTransfer(workerData));
} catch (error) {
  // An error loses its class on the way between threads.
  if (!(error instanceof Refusal)) throw error;
  parentPort?.postMessage(failure(error));
}
