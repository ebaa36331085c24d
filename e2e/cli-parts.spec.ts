import { expect } from '@playwright/test';
import { boxObj, readPng, splatPly } from './cli/files.ts';
import { test } from './cli/fixtures.ts';

test('parts of a picture wider than any texture merge to the whole, and a gap is refused', async ({ cli }) => {
  await cli.write({ 'a.obj': boxObj(), 'b.ply': splatPly([1, 2, 3], [1, 0, 0]) });
  const [render, env] = ['render a.obj b.ply --size 8200x18', { TESSERA_LIMITS: 'default' }];
  await cli.succeeds(`${render} -o whole.png --tile-counts t.npy`, env);
  await Promise.all([1, 2].map((i) => cli.succeeds(`${render} -o ${i}.png --part ${i}/2 --costs t.npy`, env)));

  const noBrowser = { CHROME_PATH: '/no/browser' };
  await cli.succeeds('merge 2.png 1.png -o merged.png', noBrowser);
  const [whole, merged] = await Promise.all(['whole.png', 'merged.png'].map((name) => readPng(cli.path(name))));
  expect(Math.max(...whole.at(4100, 9))).toBeGreaterThan(50);
  expect([merged.width, merged.hasAlpha, merged.data.equals(whole.data)]).toEqual([8200, false, true]);

  await cli.fails('merge 1.png -o gap.png', 1, /1\.png: there is a gap after it/);
  await cli.fails('render a.obj -o x.png --part 1/2 --costs t.npy', 1, /t\.npy: .*3 x 2 x 513.*3 x 45 x 80/, noBrowser);
});
