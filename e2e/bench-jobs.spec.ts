import { readdirSync } from 'node:fs';
import { COMMAND_JOBS } from '../src/cli/job-bench/lines/commands.ts';
import { PAGE_JOBS } from '../src/cli/job-bench/lines/page.ts';
import { INPUTS } from '../src/cli/job-bench/inputs.ts';
import { test } from './cli/fixtures.ts';
import { expect } from './page/fixtures.ts';

/** The names that lack a line on a small input or on a large one. */
function untimed(names, sequences, timedBy) {
  const isTimed = (name, large) =>
    sequences.some(
      ({ inputs, lines }) =>
        inputs.some((input) => input === 'nothing' || INPUTS[input].large === large) &&
        lines.some((line) => timedBy(line, name)),
    );
  return names.filter((name) => !isTimed(name, false) || !isTimed(name, true));
}

test('every action and every command has a line in the benchmark, on a small and a large input', async ({ page }) => {
  await page.goto('/headless.html');
  const actions = await page.evaluate(() => Object.keys(window.tessera));
  expect(actions).toContain('remesh');
  expect(untimed(actions, PAGE_JOBS, ({ run }, name) => String(run).includes(`tessera.${name}(`))).toEqual([]);

  const commands = readdirSync('src/cli/commands').flatMap((file) => /^(\w+)\.ts$/.exec(file)?.[1] ?? []);
  expect(commands).toContain('remesh');
  expect(untimed(commands, COMMAND_JOBS, ({ words }, name) => words.split(' ')[0] === name)).toEqual([]);
});

test('times a job in the whole page, and a command', async ({ cli }) => {
  const { stdout } = await cli.succeeds('bench --only job/open/3-files,job/command/nothing/start --json');
  const [opening, start] = JSON.parse(stdout).results;
  expect(opening).toMatchObject({ name: 'job/open/3-files/open', check: '12 splats and triangles in 3 objects' });
  expect(opening.pictureMs).toBeGreaterThan(0);
  expect(opening.pictureMs).toBeLessThanOrEqual(opening.ms);
  expect(opening.longestTaskMs).toBeLessThan(opening.ms);
  expect(start).toMatchObject({ name: 'job/command/nothing/start', ms: expect.any(Number) });
});

test('a job whose result is wrong gets no time', async ({ cli }) => {
  // One open triangle, where the line expects a closed mesh.
  await cli.write({ 'corpus/data/mesh/cad/fandisk.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' });
  const { code, stdout, stderr } = await cli.run('bench --only job/command/fandisk/info', { TESSERA_CORPUS: 'corpus' });
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
  expect(stderr).toMatch(/tessera: job\/command\/fandisk\/info: the result is wrong.*watertight/);
});
