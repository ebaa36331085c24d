/** The linter keeps imports to the layers. This covers what it cannot see: workers' addresses and `import()` types. */

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

interface Override {
  readonly files: readonly string[];
  readonly rules: { 'no-restricted-imports': [string, { patterns: { regex: string; allowTypeImports?: boolean }[] }] };
}

const SOURCE = import.meta.dirname;
const { overrides } = JSON.parse(readFileSync(join(SOURCE, '../.oxlintrc.json'), 'utf8')) as { overrides: Override[] };
const LAYERS = readdirSync(SOURCE, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []));

function forbiddenPaths(layer: string, code: string): string[] {
  const override = overrides.find(({ files }) => files.includes(`src/${layer}/**`));
  if (!override) throw new Error(`.oxlintrc.json does not say what src/${layer} may import`);
  const { patterns } = override.rules['no-restricted-imports'][1];
  return Array.from(code.matchAll(/\b(import|new URL)\(\s*'([^']+)'/g))
    .filter(([, form, path]) =>
      patterns.some(
        ({ regex, allowTypeImports }) => RegExp(regex).test(path) && !(allowTypeImports && form === 'import'),
      ),
    )
    .map(([, , path]) => path);
}

test('a worker or a type from a higher layer is noticed', () => {
  const code = `new URL('../../ops/worker.ts', import.meta.url); import('../scene/a.ts').A; import('../geometry/b.ts').B`;
  expect(forbiddenPaths('engine', code)).toEqual(['../../ops/worker.ts', '../scene/a.ts']);
});

// Each file of `items` belongs to the layer that its name says, and starts no worker.
test.each(LAYERS.filter((layer) => layer !== 'items'))('%s reaches no higher layer', (layer) => {
  const code = readdirSync(join(SOURCE, layer), { recursive: true, encoding: 'utf8' })
    .filter((path) => /(?<!\.test)\.tsx?$/.test(path))
    .map((path) => readFileSync(join(SOURCE, layer, path), 'utf8'));
  // The KTX2 decoder takes a file that three.js carries, with the linter's leave.
  expect(forbiddenPaths(layer, code.join('\n')).filter((path) => !path.endsWith('.wasm?url'))).toEqual([]);
});

test('the linter has a rule for each folder of the workbench but the topmost', () => {
  const ruled = overrides.flatMap(({ files }) => files);
  const folders = readdirSync(join(SOURCE, 'workbench'), { withFileTypes: true }).filter((entry) =>
    entry.isDirectory(),
  );
  expect(folders.map(({ name }) => name).filter((name) => !ruled.includes(`src/workbench/${name}/**`))).toEqual([
    'api',
  ]);
});
