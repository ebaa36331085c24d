import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { zipSync } from 'fflate';
import { boxMesh, fixture, model, packed } from '../src/formats/3mf/test-package.ts';
import * as bounds from '../src/geometry/maths/bounds.ts';
import { describeModel } from '../src/ops/info.ts';
import { bytesOf, fileOf, open } from '../src/ops/test-files.ts';
import { test } from './cli/fixtures.ts';

const read = async (cli, name) => open(fileOf(name, await readFile(cli.path(name))));
const sizeOf = async (cli, name) => bounds.size(describeModel(await read(cli, name)).bounds);
const near = (values, share = 1e-5) => values.map((value) => expect.closeTo(value, -Math.log10(2 * share * value)));

test.beforeEach(async ({ cli }) => {
  const inch = await bytesOf(await fixture('inch-cube.3mf'));
  const bar = model(`<object id="1">${boxMesh([[0, 0, 0, 5, 1, 1]])}</object>`, undefined, 'unit="centimeter"');
  const cm = await bytesOf(packed(bar));
  await cli.write({
    'inch.3mf': inch,
    'cm.3mf': cm,
    'both.zip': zipSync({ 'a.3mf': inch, 'b.3mf': cm }),
    'holed.3mf': await bytesOf(await fixture('bambu-negative-part.3mf')),
    'box.glb': await readFile(join(import.meta.dirname, 'fixtures/box-10x30x20mm-exported.glb')),
  });
});

test('convert keeps the real size of a 3MF, and the coordinates of the others', async ({ cli }) => {
  for (const [inputs, output, size] of [
    ['inch.3mf', 'a.stl', [25.4, 25.4, 25.4]],
    ['inch.3mf', 'a.glb', [0.0254, 0.0254, 0.0254]],
    ['inch.3mf', 'a.3mf', [1, 1, 1]],
    ['inch.3mf cm.3mf', 'b.3mf', [50, 25.4, 25.4]],
    ['inch.3mf cm.3mf --scale 2', 'b.gltf', [0.1, 0.0508, 0.0508]],
    ['both.zip', 'b.stl', [50, 25.4, 25.4]],
    ['box.glb', 'c.stl', [0.01, 0.03, 0.02]],
  ]) {
    const { stderr } = await cli.succeeds(`convert ${String(inputs)} -o ${String(output)}`);
    expect([stderr, await sizeOf(cli, output)]).toEqual(['', near(size)]);
  }
  expect([await read(cli, 'a.3mf'), await read(cli, 'b.3mf')]).toMatchObject([
    { millimetresPerUnit: 25.4 },
    { millimetresPerUnit: 1 },
  ]);
  expect((await cli.succeeds('convert inch.3mf box.glb -o d.stl')).stderr).toContain('box.glb declares no unit');
});

test('the command line cuts negative parts without a browser', async ({ cli }) => {
  const { stdout } = await cli.succeeds('info holed.3mf --json', { CHROME_PATH: '/no/such/browser' });
  expect(JSON.parse(stdout).mesh).toMatchObject({ watertight: true, volume: expect.closeTo(6000) });
});

test('remesh keeps the real size of files in different units', async ({ cli }) => {
  await cli.succeeds('remesh inch.3mf cm.3mf --resolution 32 -o a.stl');
  expect(await sizeOf(cli, 'a.stl')).toEqual(near([50, 25.4, 25.4], 0.03));
});
