#!/usr/bin/env node
// Plain JavaScript, as it must also run on a Node that is too old for the relay.
if (Number.parseInt(process.versions.node, 10) >= 24) {
  // When started by an older Node, end with it, even if it was killed outright.
  process.once('disconnect', () => process.kill(process.pid, 'SIGTERM'));
  process.channel?.unref();
  await import('../dist/relay/main.js');
} else {
  await import('./continue-on-node-24.js');
}
