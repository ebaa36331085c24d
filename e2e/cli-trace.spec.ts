import { expect } from '@playwright/test';
import { boxObj, readPng } from './cli/files.ts';
import { test } from './cli/fixtures.ts';

test.skip(process.env.TESSERA_GPU !== 'hardware', 'Each command compiles the tracer anew, which is slow in software');

test('traced parts merge to the whole, with the ground’s shadow as alpha', async ({ cli }) => {
  await cli.write({ 'a.obj': boxObj() });
  const render = 'render a.obj --size 200x150 --mode trace --samples 8 --ground --transparent --aperture 0.02';
  const parts = [1, 2].map((i) => `${render} -o ${i}.png --part ${i}/2`);
  await Promise.all([`${render} -o whole.png`, ...parts].map((command) => cli.succeeds(command)));
  await cli.succeeds('merge 2.png 1.png -o merged.png');
  const [whole, merged] = await Promise.all(['whole.png', 'merged.png'].map((name) => readPng(cli.path(name))));
  expect(merged.data.equals(whole.data)).toBe(true);
  const alphas = whole.data.filter((_, i) => i % 4 === 3);
  expect([alphas[0] < 8, alphas[75 * 200 + 100]]).toEqual([true, 255]);
  expect(alphas.filter((alpha) => alpha > 20 && alpha < 200).length).toBeGreaterThan(1000);
});
