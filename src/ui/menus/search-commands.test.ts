import { expect, test } from 'vitest';
import { searchCommands } from './search-commands.ts';

const ENTRIES = [
  { label: 'Export…', keywords: 'save STL' },
  { label: 'Previous saved view' },
  { label: 'Save this view' },
  { label: 'Frame everything' },
  { label: 'Frame' },
];

test.each([
  ['', ENTRIES.map(({ label }) => label)],
  ['SAVE', ['Save this view', 'Previous saved view', 'Export…']],
  [' view  prev', ['Previous saved view']],
  ['export stl', ['Export…']],
  ['frame', ['Frame', 'Frame everything']],
  ['port', []],
  ['(fr.*', ['Frame everything', 'Frame']],
])('“%s” finds %j', (query, labels) => {
  expect(searchCommands(ENTRIES, query).map(({ label }) => label)).toEqual(labels);
});
