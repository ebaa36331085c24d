import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { igesSheet, stepBall } from '../../formats/cad/test-cad.ts';
import { describeModel } from '../info.ts';
import { assetOf, fileOf, open } from '../test-files.ts';
import { cleanAsset } from './clean-asset.ts';
import { everythingIn } from './test-secrets.ts';

const STEP = stepBall({ note: 'SECRET', name: '/home/SECRET/ball.prt', prefix: 'CENTI', places: [0, 20] });

async function lookOf(files) {
  const model = await open(...files);
  const { triangles, bounds } = describeModel(model);
  const colors = model.materials.flatMap(({ baseColor }) => baseColor);
  return [triangles, model.images.length, ...bounds.min, ...bounds.max, ...colors];
}

test.each([
  ['STEP', [fileOf('a.step', STEP)]],
  ['IGES', [fileOf('a.igs', igesSheet('SECRET'))]],
  [
    'STEP in a zip',
    [fileOf('a.zip', zipSync({ 'a.step': Buffer.from(STEP), 'a.igs': Buffer.from(igesSheet('SECRET')) }))],
  ],
])('%s is sent as what is drawn, without its secrets', async (_, files) => {
  expect((await everythingIn(files)).includes('SECRET')).toBe(true);
  const copy = await cleanAsset(assetOf(...files));
  expect((await everythingIn(copy.files)).includes('SECRET')).toBe(false);
  expect(await lookOf(copy.files)).toEqual((await lookOf(files)).map((value) => expect.closeTo(value, 3)));
});
