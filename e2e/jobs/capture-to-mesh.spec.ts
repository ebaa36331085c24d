import { openAsBlob } from 'node:fs';
import { dirname } from 'node:path';
import * as bounds from '../../src/geometry/maths/bounds.ts';
import { describeModel } from '../../src/ops/info.ts';
import { open } from '../../src/ops/test-files.ts';
import { captureFiles } from '../cli/capture.ts';
import { expect, test } from '../page/fixtures.ts';
import { hideCanvases } from '../page/no-viewport.ts';
import { write } from '../page/scene-files.ts';
import { blockOf, grid } from './files.ts';

const RADIUS = 0.5;
const POINTS = 960;
/** It is mottled, since photos of one flat colour do not tell where the surface is. */
const TOY = Array.from({ length: POINTS }, (_, i) => {
  const [height, turn] = [1 - (2 * i + 1) / POINTS, 2.4 * i];
  const across = Math.sqrt(1 - height ** 2);
  const at = [across * Math.cos(turn), height, across * Math.sin(turn)].map((part) => RADIUS * part);
  return { at, sigma: 0.04, dc: [1.77 * Math.cos(i * i) ** 2, -1.77, 1.77 * Math.sin(i ** 3)] };
});
const FENCE = grid(6, (column, row) => {
  const turn = ((6 * row + column) * Math.PI) / 18;
  return { at: [1.3 * Math.cos(turn), -0.8, 1.3 * Math.sin(turn)], sigma: 0.12, dc: [-1.77, 1.77, -1.77] };
});

/** Photos of both, and the points that structure from motion would find. */
function writeCapture(): string {
  const splats = [...TOY, ...FENCE];
  const { 'toy/transforms.json': json, ...photos } = captureFiles('toy', 17, 64, blockOf(splats));
  for (const [path, bytes] of Object.entries(photos)) write(path, bytes);
  const properties = ['float x', 'float y', 'float z', 'uchar red', 'uchar green', 'uchar blue'];
  const header = [
    'ply',
    'format ascii 1.0',
    `element vertex ${splats.length}`,
    ...properties.map((each) => `property ${each}`),
  ];
  const rows = splats.map(({ at, dc }) => [...at, ...dc.map((value) => (value > 0 ? 255 : 0))].join(' '));
  write('toy/points.ply', [...header, 'end_header', ...rows, ''].join('\n'));
  return dirname(
    write('toy/transforms.json', JSON.stringify({ ...JSON.parse(String(json)), ply_file_path: 'points.ply' })),
  );
}

test('a capture is trained, its subject cut free, and that made a solid', async ({ visit }) => {
  const app = await visit({ before: hideCanvases });
  const { page } = app;
  const dropped = app.drop(writeCapture());
  await page.waitForFunction(() => window.tessera.fitStatus()?.step > 80, undefined, { timeout: 0 });
  await app.button('Finish now').click();
  await dropped;
  const { bounds: all, position } = await app.node('toy');
  expect(bounds.longestSide(all)).toBeGreaterThan(2);

  await app.button('Edit splats').click();
  await app.button('Sphere').click();
  for (const [axis, value] of position.entries()) await app.type(`Position ${'XYZ'[axis]}`, value);
  await app.type('Radius', 0.9);
  await page.getByRole('button', { name: 'Crop', exact: true }).click();
  await expect(page.getByLabel('Counts of splats')).not.toContainText('Deleted0');

  await page.getByRole('tab', { name: 'Fit' }).click();
  await app.button('Make a mesh').click();
  await app.row('toy (mesh)').waitFor();
  await app.idle();
  const { bounds: meshed, info } = await app.node('toy (mesh)');
  expect(info.triangles).toBeGreaterThan(500);
  expect(bounds.longestSide(meshed)).toBeLessThan(2);
  await app.button('Undo').click();
  await app.row('toy').click();

  await app.button('Remesh').click();
  await app.idle();
  await expect(app.row('toy (remeshed)')).toHaveAttribute('aria-selected', 'true');
  await expect(page.getByRole('tab', { name: 'Splats' })).toBeHidden();
  // A capture has no unit.
  await expect(page.getByLabel('Size, mm')).toHaveValue('100');
  await app.button('Export').click();
  await page.getByRole('button', { name: 'PLY', exact: true }).click();
  const model = await open({ path: 'toy.ply', blob: await openAsBlob(await app.download('Download PLY')) });
  const { mesh } = describeModel(model);
  expect(mesh).toMatchObject({ watertight: true, components: 1 });
  // Splats reach a little beyond their centres.
  const radius = Math.cbrt((0.75 * mesh.volume) / Math.PI);
  expect(radius).toBeGreaterThan(0.9 * RADIUS);
  expect(radius).toBeLessThan(1.2 * RADIUS);
  const { colors } = model.primitives[0];
  const mean = (channel) =>
    colors.reduce((sum, value, i) => sum + (i % 4 === channel ? value : 0), 0) / (colors.length / 4);
  const [red, green] = [0, 1].map(mean);
  expect(red).toBeGreaterThan(green + 100);
  await expect(page.getByRole('alert')).toHaveCount(0);
});
