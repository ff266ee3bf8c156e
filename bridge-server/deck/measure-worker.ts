import { parentPort, workerData } from 'node:worker_threads';
import { countFiles } from './count-files.ts';

parentPort?.postMessage(await countFiles(workerData.root, workerData.lists));
