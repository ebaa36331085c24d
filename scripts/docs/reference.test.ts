// These fail when a page is stale. `npm run docs` runs them with --update, which writes the pages anew.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'oxfmt';
import { afterAll, expect, test } from 'vitest';
import { apiPages } from './api-pages.ts';
import { fillTables, readRuns } from './benchmark-tables.ts';
import { commandsPage } from './commands-page.ts';
import { documentPage } from './document-page.ts';
import { SourceTypes } from './source-types.ts';

const inRoot = (path: string) => join(import.meta.dirname, '../..', path);
const expectCurrent = (path: string, text: string) =>
  expect(text, `${path} is stale: run "npm run docs"`).toMatchFileSnapshot(inRoot(path));

const source = new SourceTypes();
afterAll(() => source.close());

test('the reference of the commands is current', () => expectCurrent('docs/reference/commands.md', commandsPage()));

test('the reference of the document is current', () =>
  expectCurrent('docs/reference/document.md', documentPage(source)));

test('the reference of the script calls is current', async () => {
  const { calls, types } = apiPages(source);
  await expectCurrent('docs/reference/api.md', calls);
  await expectCurrent('docs/reference/api-types.md', types);
});

test.each(['README.md', 'docs/reference/performance.md'])('the times in %s are current', async (path) => {
  const filled = fillTables(readFileSync(inRoot(path), 'utf8'), readRuns(inRoot('docs/benchmarks')));
  const { code } = await format(path, filled, JSON.parse(readFileSync(inRoot('.oxfmtrc.json'), 'utf8')));
  await expectCurrent(path, code);
});

test('a later run of the benchmark replaces all the figures of its lines, and no others', () => {
  const page = '| Line | Time | Times as fast | Run |\n| - | - | - | - |\n| `a` | | | |\n| `b` | | | |\n';
  const peer = { name: 'other', ms: 8 };
  const earlier = {
    name: '1',
    adapter: 'Old',
    results: [
      { name: 'a', ms: 2, peer },
      { name: 'b', ms: 4, peer },
    ],
  };
  const later = { name: '2', adapter: 'New', results: [{ name: 'a', ms: 1234.5 }] };
  expect(fillTables(page, [earlier, later])).toContain('| `a` | 1.23 s |  | `2` |\n| `b` | 4 ms | 2 | `1` |');
  expect(() => fillTables(page, [later])).toThrow('has the line b');
});
