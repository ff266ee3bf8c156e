import { expect, test } from 'vitest';
import { desktopCommand } from './desktop.ts';
import type { Notice } from './notice.ts';

const notice: Notice = {
  kind: 'blocked',
  title: '--icon=$(id) "quoted"',
  body: '<a href="x">R&D</a> \\074b\\076 \0',
  link: 'http://localhost:4783/app/',
  session: null,
};
const spelledOut = '<a href="x">R&D</a> \\074b\\076 \\u{0}';

test('on Linux the text is neither an option nor markup', () => {
  expect(desktopCommand('linux', notice)).toMatchObject({
    program: 'notify-send',
    args: ['--app-name=Bridgedeck', '--', notice.title, '&lt;a href="x"&gt;R&amp;D&lt;/a&gt; \\\\074b\\\\076 \\\\u{0}'],
  });
});

test('on macOS the text stays out of the script', () => {
  expect(desktopCommand('darwin', notice)).toMatchObject({
    program: 'osascript',
    args: ['-e', expect.not.stringMatching(/quoted|href/), '--', notice.title, spelledOut],
  });
});

test('on Windows the text stays off the command line', () => {
  const { args, env } = desktopCommand('win32', notice);
  expect(args.join(' ')).not.toMatch(/quoted|href/);
  expect(env).toEqual({ BRIDGEDECK_TITLE: notice.title, BRIDGEDECK_BODY: spelledOut });
});
