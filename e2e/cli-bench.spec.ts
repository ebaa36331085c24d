import { expect } from '@playwright/test';
import { camerasJson } from './cli/files.ts';
import { test } from './cli/fixtures.ts';
import { runSample } from './manual/commands.ts';
import { skipUnlessAll } from './slow.ts';

test('times the chosen workloads, as JSON and as a table', async ({ cli }) => {
  const [{ stdout, stderr }] = await runSample(cli, 'docs/reference/cli.md#bench');
  const { adapter, results } = JSON.parse(stdout);
  expect(adapter).toMatch(/\w/);
  expect(results).toMatchObject([{ name: 'sort/65536' }]);
  expect(results[0].ms).toBeGreaterThan(0);
  expect(results[0].passes.map(({ name }) => name)).toEqual(['count', 'sum', 'scatter']);
  expect(stderr).toContain('Timing sort/65536');
  expect((await cli.succeeds('bench --only sort/65536')).stdout).toMatch(/^.+\nsort\/65536 +\d+\.\d{3} ms\n$/);
});

test('opens a large file three times, and keeps the first time apart', async ({ cli }) => {
  skipUnlessAll();
  const { stdout, stderr } = await cli.succeeds('bench --only files/open/obj/6MB --json');
  const [{ ms, spread, samples, firstMs, passes, pageBytes }] = JSON.parse(stdout).results;
  expect(stderr).toContain('Timing files/open/obj/6MB, run 3 of 3');
  expect(samples).toBe(3);
  expect(spread).toBeGreaterThan(0);
  expect(Math.abs(firstMs / ms - 1)).toBeLessThanOrEqual(spread + 1e-9);
  expect(passes.map(({ name }) => name)).toEqual(['open', 'first frame']);
  expect(passes[0].ms + passes[1].ms).toBeCloseTo(ms);
  if (process.platform === 'linux') expect(pageBytes).toBeGreaterThan(0);
});

test('fetches real scenes from TESSERA_CORPUS, and names a workload that fails', async ({ cli }) => {
  await cli.write({
    'corpus/data/splats/skull.sog': 'Not a SOG',
    'corpus/references/skull/cameras.json': camerasJson([0, 0, 0]),
  });
  await cli.fails('bench --only splats/forward/skull', 1, /splats\/forward\/skull: .*skull\.sog: .*zip/, {
    TESSERA_CORPUS: 'corpus',
  });
});

test('says so when no workload has the prefix', async ({ cli }) => {
  await cli.fails('bench --only nothing/ --json', 1, 'no workload\'s name starts with "nothing/"');
  await cli.fails('bench', 1, /absent \(TESSERA_CORPUS\): no such file/, { TESSERA_CORPUS: 'absent' });
});
