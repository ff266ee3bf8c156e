// Prepares the one transfer that its argument describes, in a process of its own so that peak memory is that transfer's.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import type * as Source from '../../bridge-server/transfer/prepare.ts';
import { millisecondsOf } from './sampling.ts';

export interface Measured {
  milliseconds: number;
  longestStall: number;
  peakMegabytes: number;
}

// From the bundle, as it ships. From source, each worker would first strip the types from its modules.
const { prepareTransfer }: typeof Source = await import(import.meta.resolve('../../dist/relay/prepare.js'));
const delay = monitorEventLoopDelay({ resolution: 1 });
delay.enable();
const request = JSON.parse(process.argv[2] ?? '');
const milliseconds = await millisecondsOf(() => prepareTransfer(request, new AbortController().signal));
const measured: Measured = {
  milliseconds,
  longestStall: delay.max / 1e6,
  peakMegabytes: (process.resourceUsage().maxRSS * 1024) / 1e6,
};
console.log(JSON.stringify(measured));
