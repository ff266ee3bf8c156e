// Loaded with --import, it prints the process's peak memory in MB as it exits.
import { isMainThread } from 'node:worker_threads';

if (isMainThread) process.on('exit', () => console.error((process.resourceUsage().maxRSS * 1024) / 1e6));
