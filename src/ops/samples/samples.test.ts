import { validateBytes } from 'gltf-validator';
import { expect, test } from 'vitest';
import { describeModel } from '../info.ts';
import { bytesOf, open, splatsOf } from '../test-files.ts';
import { materialStudy } from './material-study.ts';
import { roughScan } from './rough-scan.ts';
import { splatBloom } from './splat-bloom.ts';

test.each([1, 2000])('the lily has the %i splats asked for, and their colour depends on the view', async (splats) => {
  const file = await splatBloom({ splats });
  expect(describeModel(await open(file))).toMatchObject({ splats, shDegree: 2, warnings: [] });
  expect((await splatsOf(file)).sh.some((value) => Math.abs(value) > 0.02)).toBe(true);
});

test('the material study is valid glTF whose parts face outwards', async () => {
  const file = await materialStudy({ segments: 12 });
  expect((await validateBytes(await bytesOf(file))).issues).toMatchObject({ numErrors: 0, numWarnings: 0 });
  const model = await open(file);
  expect(model.materials).toHaveLength(11);
  for (const placement of model.placements)
    expect(describeModel({ ...model, placements: [placement] }).mesh.volume).toBeGreaterThan(0);
});

test('the scan is open, and faces outwards', async () => {
  const { mesh } = describeModel(await open(await roughScan({ segments: 16 })));
  expect(mesh.watertight).toBe(false);
  expect(mesh.volume).toBeGreaterThan(0);
});

test.each([splatBloom, roughScan])('%o is the same every time', async (generate) => {
  const bytes = async () => Buffer.from(await bytesOf(await generate({ splats: 50, segments: 4 })));
  expect((await bytes()).equals(await bytes())).toBe(true);
});
