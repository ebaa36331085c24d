import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { testFolder } from '../src/server/test-server.ts';
import { needsInstall } from './ensure-packages.js';
import { playwrightCounts, summaryLine, vitestCounts } from './test-counts.js';
import { playwrightFailures, vitestFailures } from './test-failures.js';

describe('needsInstall', () => {
  const LOCKED = {
    '': {},
    'node_modules/a': { version: '2.0.0' },
    'node_modules/a-win32': { version: '2.0.0', optional: true },
  };

  async function checkout(installed) {
    const root = await testFolder();
    await writeFile(join(root, 'package-lock.json'), JSON.stringify({ packages: LOCKED }));
    if (!installed) return root;
    await mkdir(join(root, 'node_modules'));
    await writeFile(join(root, 'node_modules', '.package-lock.json'), JSON.stringify({ packages: installed }));
    return root;
  }

  test.each([
    ['nothing', undefined, true],
    ['too little', {}, true],
    ['another version', { 'node_modules/a': { version: '1.0.0' } }, true],
    ["all but other platforms' packages", { 'node_modules/a': { version: '2.0.0' } }, false],
  ])('with %s installed', async (_, installed, expected) => {
    expect(needsInstall(await checkout(installed))).toBe(expected);
  });

  test('leaves a link alone', async () => {
    const root = await checkout();
    await symlink(await testFolder(), join(root, 'node_modules'), 'junction');
    expect(needsInstall(root)).toBe(false);
  });
});

test('the closing line adds up the runners, and counts a failed stage that has no failed test', () => {
  const vitest = vitestCounts({ numPassedTests: 10, numFailedTests: 2, numPendingTests: 1, numTodoTests: 0 });
  const playwright = playwrightCounts({ stats: { expected: 5, unexpected: 0, flaky: 0, skipped: 3 } });
  const stages = [
    { succeeded: false },
    { succeeded: true },
    { succeeded: false, counts: vitest },
    { succeeded: true, counts: playwright },
  ];
  expect(summaryLine(stages)).toBe('15 passed, 3 failed, 4 skipped');
});

test('failed tests, and files that did not load, are named with their causes', () => {
  const assertionResults = [
    { status: 'passed', fullName: 'adds', failureMessages: [] },
    { status: 'failed', fullName: 'sorts', failureMessages: ['\u001B[31mexpected 1\u001B[39m\n\ngot 2'] },
  ];
  const testResults = [
    { name: 'a.test.ts', message: '', assertionResults },
    { name: 'b.test.ts', message: 'no such module', assertionResults: [] },
  ];
  expect(vitestFailures({ testResults })).toEqual([
    'a.test.ts: sorts\n    expected 1\n    got 2',
    'b.test.ts\n    no such module',
  ]);
  const spec = { file: 'c.spec.ts', line: 7, title: 'opens', tests: [{ results: [{ error: { message: 'late' } }] }] };
  const specs = [true, false].map((ok) => ({ ...spec, ok }));
  expect(playwrightFailures({ suites: [{ suites: [{ specs }] }] })).toEqual(['c.spec.ts:7: opens\n    late']);
});
