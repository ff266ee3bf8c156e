import { expect, test, vi } from 'vitest';
import { desktopCommand, desktopProgram, showOnDesktop } from '../bridge-server/notify/desktop.ts';
import type { Notice } from '../bridge-server/notify/notice.ts';
import { Machine } from './rig/machine.ts';

const notice: Notice = { kind: 'blocked', title: 'app is blocked', body: 'Overloaded', link: '', session: null };
const { program, args } = desktopCommand(process.platform, notice);
const show = () => showOnDesktop(notice, new AbortController().signal);

test("the system's notifier is called once", async () => {
  await using machine = new Machine();
  vi.stubEnv('PATH', machine.bin);
  const notifier = machine.fake(program);
  await show();
  expect(desktopProgram()).toBe(notifier.path);
  expect(notifier.calls()).toMatchObject([{ args }]);
});

test('a missing or failing notifier is reported with its cause and a remedy', async () => {
  await using machine = new Machine();
  vi.stubEnv('PATH', machine.bin);
  expect(desktopProgram()).toBeNull();
  await expect(show()).rejects.toThrow(/is not on PATH.*--no-desktop-notify/);

  machine.fake(program, "console.error('No session bus'); process.exitCode = 1;");
  await expect(show()).rejects.toThrow(/No session bus.*--notify URL/);
});
