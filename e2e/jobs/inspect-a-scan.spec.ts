import { readFile } from 'node:fs/promises';
import { sampleTriangles } from '../../src/geometry/compare/sample-surface.ts';
import * as mat4 from '../../src/geometry/maths/mat4.ts';
import * as quat from '../../src/geometry/maths/quat.ts';
import * as vec3 from '../../src/geometry/maths/vec3.ts';
import { lumpyStone } from '../../src/ops/samples/scan-pair.ts';
import { test as cliTest } from '../cli/fixtures.ts';
import { runSample } from '../manual/commands.ts';
import { COARSE, expect, test } from '../page/fixtures.ts';
import { boxObj, write } from '../page/scene-files.ts';

const PART = lumpyStone(24);
const SCAN_FROM_PART = mat4.compose([3, 1, -2], quat.fromAxisAngle([0.6, 0, 0.8], 2), [1, 1, 1]);
const POINTS = 2000;

const rows = (values, format) =>
  Array.from({ length: values.length / 3 }, (_, i) => format(vec3.at(values, i))).join('\n');
const PART_OBJ = `${rows(PART.positions, (point) => `v ${point.join(' ')}`)}\n${rows(PART.indices, (face) => `f ${face.map((i) => i + 1).join(' ')}`)}`;

/** The top of the part is 8% too far from its middle. */
const isSwollen = ([, y]) => y > 0.7;
const SAMPLES = sampleTriangles(PART, POINTS);
const SWOLLEN = Array.from({ length: POINTS }, (_, i) => vec3.at(SAMPLES, i)).filter(isSwollen).length;
const SCAN_XYZ = rows(SAMPLES, (point) =>
  mat4.transformPoint(SCAN_FROM_PART, vec3.scale(point, isSwollen(point) ? 1.08 : 1)).join(' '),
);

/** In the part's coordinates, exactly the swollen points are out of tolerance, and they are outside. */
function expectTable(csv: string, columns = 'x,y,z,deviation') {
  const [heading, ...lines] = csv.trim().split('\n');
  const out = lines.map((line) => line.split(',').map(Number)).filter((row) => Math.abs(row[3]) > 0.02);
  expect([heading, lines.length, out.length]).toEqual([columns, POINTS, SWOLLEN]);
  expect(out.every((row) => isSwollen(row) && row[3] > 0)).toBe(true);
}

const WITHIN = `${Math.round(1000 * (1 - SWOLLEN / POINTS)) / 10}%`;

test('a scan is aligned to its model, and its swelling shows in the map, the table and the report', async ({
  visit,
}) => {
  const app = await visit(COARSE);
  const { page } = app;
  await app.drop(write('part.obj', PART_OBJ));
  await app.drop(write('scan <1>.xyz', SCAN_XYZ));
  await page.getByRole('tab', { name: 'Compare' }).click();
  await page.getByRole('button', { name: 'Align', exact: true }).click();
  await app.idle();
  await expect(page.getByText('lies on the reference')).toBeVisible();
  await page.getByRole('combobox', { name: 'Unit', exact: true }).selectOption({ label: 'Metres' });
  await app.button('Measure deviation').click();
  await app.idle();
  await app.type('Tolerance', '0,02');
  await expect(page.getByText(`${WITHIN} within ±20 mm`)).toBeVisible();

  await app.setCamera({ position: [0, 4, 0.1], target: [0, 0, 0] });
  await app.idle();
  const top = Array.from({ length: POINTS }, (_, i) => vec3.at(SAMPLES, i)).reduce((a, b) => (b[1] > a[1] ? b : a));
  const [part] = await app.nodes();
  await page.mouse.move(
    ...(await app.pointOf(
      mat4.transformPoint(mat4.compose(part.position, part.rotation, part.scale), vec3.scale(top, 1.08)),
    )),
  );
  await expect(page.getByLabel('Deviation at the pointer')).toHaveText(/^\+[5-8]\d(\.\d)? mm/);

  expectTable(await readFile(await app.download('CSV'), 'utf8'), 'x (m),y (m),z (m),deviation (m)');
  const report = await readFile(await app.download('Report'), 'utf8');
  expect(report).toContain(`<strong>scan &#60;1&#62;.xyz</strong> against <strong>part.obj</strong>`);
  expect(report).toContain(`<strong>${WITHIN}</strong> lies within ±20 mm`);

  // The second step takes the alignment back, and with it the map, which is no longer true.
  for (let step = 0; step < 2; step++) await app.button('Undo').click();
  await expect(app.button('Measure deviation')).toBeVisible();
  await expect(app.row()).toHaveCount(2);
  await expect(page.getByRole('alert')).toHaveCount(0);
});

cliTest('the command gives the same, and the matrix', async ({ cli }) => {
  await cli.write({ 'part.obj': PART_OBJ, 'scan.xyz': SCAN_XYZ });
  const [{ stdout }] = await runSample(cli, 'docs/reference/comparing.md#the-command');
  const { matrix, within, max } = JSON.parse(stdout);
  expect(matrix).toEqual(mat4.invert(SCAN_FROM_PART).map((value) => expect.closeTo(value, 3)));
  expect([within, max > 0.05]).toEqual([1 - SWOLLEN / POINTS, true]);
  expectTable(await readFile(cli.path('deviation.csv'), 'utf8'));
  await cli.fails('compare scan.xyz', 2, /two files/);
});

test('three clicked pairs align a box, and clicks near its corners measure it exactly', async ({ visit }) => {
  const app = await visit(COARSE);
  const { page } = app;
  await app.drop(write('box.obj', boxObj([0, 0, 0], [2, 1, 1])));
  await app.drop(write('copy.obj', boxObj([3, 0, 0], [5, 1, 1])));
  await page.getByRole('tab', { name: 'Compare' }).click();
  await app.setCamera({ position: [2.5, 0.5, 6.5], target: [2.5, 0.5, 1] });
  await app.button('By three pairs').click();
  for (const [x, y] of [
    [0.3, 0.3],
    [1.7, 0.3],
    [1, 0.8],
  ])
    for (const shift of [3, 0]) await app.clickAt([x + shift, y, 1]);
  expect((await app.node('copy.obj')).position).toEqual([-3, 0, 0].map((value) => expect.closeTo(value, 3)));
  await app.button('Undo').click();

  await app.button('Collapse the dock').click();
  await app.setCamera({ position: [1, 0.6, 6], target: [1, 0.6, 1] });
  await page.getByRole('button', { name: 'Measure', exact: true }).click();
  const corners = [
    [0.04, 0.04, 1],
    [1.96, 0.04, 1],
    [1.96, 0.96, 1],
  ] as const;
  for (const [kind, points, row] of [
    ['Area', [...corners, corners[0]], 'Area 1 units²'],
    ['Diameter', corners, 'Diameter Ø 2.236'],
    ['Volume', [[0.5, 0.7, 1]], 'Volume 2 units³'],
  ] as const) {
    await app.choose('Kind of measurement', kind);
    for (const point of points) await app.clickAt(point);
    await expect(app.row(kind)).toHaveAccessibleName(row);
  }
});
