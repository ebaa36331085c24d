import { readFile } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { boxObj, readPng, splatPly } from './cli/files.ts';
import { test } from './cli/fixtures.ts';
import { runSample } from './manual/commands.ts';

test('parts of a picture wider than any texture merge to the whole, and a gap is refused', async ({ cli }) => {
  await cli.write({ 'bust.obj': boxObj(), 'skull.ply': splatPly([1, 2, 3], [1, 0, 0]) });
  await runSample(cli, 'docs/reference/cli.md#merge', [['8192x4608', '8200x18']], { TESSERA_LIMITS: 'default' });

  const noBrowser = { CHROME_PATH: '/no/browser' };
  await cli.succeeds('merge part-2.png part-1.png -o merged.png', noBrowser);
  expect(await readFile(cli.path('merged.png'))).toEqual(await readFile(cli.path('poster.png')));
  const [whole, merged] = await Promise.all(['earlier.png', 'merged.png'].map((name) => readPng(cli.path(name))));
  expect(Math.max(...whole.at(4100, 9))).toBeGreaterThan(50);
  expect([merged.width, merged.hasAlpha, merged.data.equals(whole.data)]).toEqual([8200, false, true]);

  await cli.fails('merge part-1.png -o gap.png', 1, /1\.png: there is a gap after it/);
  await cli.fails(
    'render bust.obj -o x.png --part 1/2 --costs costs.npy',
    1,
    /costs\.npy: .*3 x 2 x 513.*3 x 45 x 80/,
    noBrowser,
  );
});
