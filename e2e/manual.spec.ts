import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from '@playwright/test';
import { parseDocument } from '../src/scene/parse.ts';
import { CONTENT_POLICY } from '../src/server/content-policy.ts';
import { BLOCKS, blocksIn, PAGES, ROOT } from './manual/pages.ts';
import { DOCUMENTED_POLICY } from './static-host.ts';

function sourcesIn(folder: string): string[] {
  const names = readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' });
  return names
    .filter((name) => /\.(tsx?|js|wesl)$/.test(name))
    .map((name) => readFileSync(join(ROOT, folder, name), 'utf8'));
}

function exists(address: string): boolean {
  const [path, anchor] = address.split('#');
  if (!anchor) return existsSync(join(ROOT, path));
  return PAGES.some((page) => page.path === path && page.anchors.includes(anchor));
}

const linked = PAGES.flatMap(({ path, links }) =>
  links
    .filter((link) => !/^https?:/.test(link))
    .map((link) => ({ from: path, to: link.startsWith('#') ? path + link : posix.join(posix.dirname(path), link) })),
);

test('every link leads to a file or a heading, and every page has a link to it', () => {
  expect(linked.filter(({ to }) => !exists(to))).toEqual([]);
  const reached = new Set(linked.map(({ to }) => to.split('#')[0]));
  expect(PAGES.map(({ path }) => path).filter((path) => !reached.has(path) && path !== 'README.md')).toEqual([]);
});

test('the files that the manual names exist, as do the pages that the code names', () => {
  const manual = PAGES.map(({ path }) => readFileSync(join(ROOT, path), 'utf8')).join('\n');
  const code = ['src', 'scripts', 'shaders'].flatMap(sourcesIn).join('\n');
  const named = [
    ...manual.match(/(?<=`)(src|shaders|scripts|e2e)\/[a-z\d./-]+(?=`)/g),
    ...code.match(/\bdocs\/[\w/-]+\.md/g),
  ];
  expect(named.filter((path) => !exists(path))).toEqual([]);
});

test('outside the reference and the methods, the manual has at most 15,000 words', () => {
  const guide = PAGES.filter(({ path }) => !/^docs\/(reference|internals)\//.test(path));
  const words = guide.flatMap(({ path }) => readFileSync(join(ROOT, path), 'utf8').match(/\S+/g));
  expect(words.length).toBeLessThanOrEqual(15_000);
});

test('it shows at least 12 small pictures, and the script retakes each of them', () => {
  const paths = readdirSync(join(ROOT, 'docs/pictures')).map((name) => `docs/pictures/${name}`);
  const script = readFileSync(join(ROOT, 'e2e/screenshots/guide.shots.ts'), 'utf8');
  const taken = [...script.matchAll(/save\(\w+, '([\w-]+)'\)/g)].map(([, name]) => `docs/pictures/${name}.webp`);
  expect(paths.toSorted()).toEqual(taken.toSorted());
  expect(paths.filter((path) => !linked.some(({ to }) => to === path))).toEqual([]);
  expect(paths.length).toBeGreaterThanOrEqual(12);
  expect(paths.reduce((sum, path) => sum + statSync(join(ROOT, path)).size, 0)).toBeLessThan(1.5e6);
});

test('every sample has a test that runs it', () => {
  const tests = sourcesIn('e2e').join('\n');
  const isNamed = ({ address }) => tests.includes(`'${address}'`);
  // Tests take all blocks of these languages, wherever they stand.
  const isTaken = ({ language }) => ['js', 'json', 'text'].includes(language);
  const untested = BLOCKS.filter((block) => !isTaken(block) && !isNamed(block));
  expect(untested.map(({ address }) => address)).toEqual([]);
});

test('the document that it shows opens, and loses nothing', () => {
  const documents = blocksIn('json').map(({ code }) => JSON.parse(code));
  expect(documents).not.toEqual([]);
  expect(documents.map((document) => parseDocument(document))).toMatchObject(documents);
});

test('the policy that it gives is the one that the server sends', () => {
  expect(DOCUMENTED_POLICY).toBe(CONTENT_POLICY);
});
