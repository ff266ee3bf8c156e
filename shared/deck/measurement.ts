import type { Call } from '../state.ts';
import { alike, type Edit, type Holdings, put, type Ruling } from './holdings.ts';
import type { Component, FileCount } from './model.ts';

/** What was found in a repository at one moment. */
export interface Measurement {
  head: string | null;
  /** Undefined for paths that were not counted. */
  filesOf(paths: string[]): FileCount | undefined;
}

const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|__tests__|e2e|testdata|[^/]+\.Tests?)\//i;
// a.test.ts, a_test.go, a_spec.rb, test_a.py, conftest.py, ATest.java, ATests.swift
const TEST_NAME = /(?:[._-](?:test|spec)|(?:^|\/)(?:test_[^/]*|conftest|tests?)|[a-z\d]Tests?)\.\w+$/;

export const isTestFile = (path: string) => TEST_FOLDER.test(path) || TEST_NAME.test(path);

/** Paths that were not counted this time keep their last count, unless they have changed. */
export const filesFor = (paths: string[], found: Measurement | undefined, before: Component | undefined) =>
  found?.filesOf(paths) ?? (before && alike(paths, before.paths) ? before.files : null);

/** The one place that decides whether a component exists. */
export function withFiles(component: Component, counted: FileCount | null): Component {
  if (component.status === 'external') return { ...component, files: null };
  const files = component.paths.length ? counted : null;
  return { ...component, files, status: files && files.source + files.tests > 0 ? 'exists' : 'planned' };
}

export interface Recount {
  appeared: string[];
  vanished: string[];
}

export function recount(held: Holdings, found: Measurement, call: Call): Ruling<Recount> {
  const { head } = found;
  const value: Recount = { appeared: [], vanished: [] };
  const edits: Edit[] = [];
  for (const before of held.all('component')) {
    const after = withFiles(before, filesFor(before.paths, found, before));
    if (alike(after, before)) continue;
    const exists = after.status === 'exists';
    const news = exists ? 'now exists: its paths match files' : 'no longer exists: its paths match no file';
    const turned = after.status !== before.status;
    if (turned) value[exists ? 'appeared' : 'vanished'].push(after.id);
    edits.push(put('component', after, turned ? `${after.name} ${news}` : undefined));
  }
  edits.push({
    project: { ...held.project, measured: { at: call.now, head } },
    event: { kind: 'deck_measured', summary: `Measured ${held.project.id}${head ? ` at ${head.slice(0, 7)}` : ''}` },
  });
  return { value, edits };
}
