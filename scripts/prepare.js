// Plain JavaScript, as it may run before the checkout has its own Node.
import { spawnSync } from 'node:child_process';

// npm runs this after each install. Where one of our own scripts asked for that install, it builds what it needs itself.
if (!process.env.BRIDGEDECK_INSTALLING) {
  const options = { stdio: 'inherit', shell: process.platform === 'win32' };
  process.exitCode = spawnSync('npm', ['run', '--silent', 'build'], options).status ?? 1;
}
