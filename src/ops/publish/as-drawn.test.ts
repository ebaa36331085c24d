import { readFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { igesSheet, stepBall } from '../../formats/cad/test-cad.ts';
import { binaryFbx, fbxScene, textFbx } from '../../formats/fbx/test-fbx.ts';
import { usdFixture, usdzOf } from '../../formats/usd/test-usd.ts';
import { describeModel } from '../info.ts';
import { assetOf, fileOf, open } from '../test-files.ts';
import { cleanAsset } from './clean-asset.ts';
import { everythingIn } from './test-secrets.ts';

const STEP = stepBall({ note: 'SECRET', name: '/home/SECRET/ball.prt', prefix: 'CENTI', places: [0, 20] });

const TAGGED = readFileSync(new URL('../../formats/picture/fixtures/tagged.jpg', import.meta.url));
const FBX = textFbx(fbxScene());

async function lookOf(files) {
  const model = await open(...files);
  const { triangles, bounds } = describeModel(model);
  const colors = model.materials[0].baseColor;
  return [triangles, model.images.length, ...bounds.min, ...bounds.max, ...colors];
}

test.each([
  ['STEP', [fileOf('a.step', STEP)]],
  ['FBX with a tagged picture inside', [fileOf('a.fbx', binaryFbx(fbxScene({ picture: TAGGED })))]],
  ['FBX with a tagged picture beside it', [fileOf('a.fbx', FBX), fileOf('SECRET/wood.png', TAGGED)]],
  [
    'a zip of FBX files in two units',
    [fileOf('a.zip', zipSync({ 'a.fbx': Buffer.from(FBX), 'b.fbx': Buffer.from(FBX.replace('2.54', '100')) }))],
  ],
  ['USDZ', [fileOf('a.usdz', usdzOf('scene.usdc', TAGGED))]],
  ['USD', [fileOf('a.usda', usdFixture('scene.usda')), fileOf('maps/wood.png', TAGGED)]],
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
