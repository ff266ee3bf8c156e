import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT, Machine } from './rig/machine.ts';
import { outputOf } from './rig/process.ts';

const PAGES = globSync('docs/*.md', { cwd: CHECKOUT });

const prose = (page: string) => readFileSync(join(CHECKOUT, page), 'utf8').replace(/^```.*?^```/gms, '');
const matches = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, found = '']) => found);
const linksIn = (page: string) => matches(prose(page), /\]\((?!https?:)([^)]+)\)/g);

function anchorsIn(page: string): string[] {
  const headings = matches(prose(page).toLowerCase(), /^#+ (.*)/gm);
  return headings.map((heading) => heading.replace(/[^\w -]/g, '').replaceAll(' ', '-'));
}

function isAlive(page: string, link: string): boolean {
  const [path, anchor] = link.split('#');
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(CHECKOUT, target)) && (!anchor || anchorsIn(target).includes(anchor));
}

test('every link in the manual leads to a file, and to a heading in it', () => {
  const dead = ['README.md', ...PAGES].flatMap((page) =>
    linksIn(page).flatMap((link) => (isAlive(page, link) ? [] : `${page}: ${link}`)),
  );
  expect(dead).toEqual([]);
});

test('the README lists every page', () => {
  expect(linksIn('README.md')).toEqual(expect.arrayContaining(PAGES));
});

test('the page of commands names every command and every flag of the relay', async () => {
  await using machine = new Machine();
  const help = outputOf(await machine.bridgedeck('--help'));
  const names = matches(help, /^ {2}((?:--)?[a-z][a-z-]+)/gm).filter((name) => name !== 'help');
  const documented = matches(prose('docs/commands.md'), /`([a-z-]+)[ `]/g);
  expect(names).toContain('status');
  expect(documented).toEqual(expect.arrayContaining(names));
});
