import { describe, expect, test } from 'vitest';
import { windowOf } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { psnr } from '../../geometry/pictures/psnr.ts';
import * as quat from '../../geometry/maths/quat.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { shadedDepths } from '../splats/view-uniforms.ts';
import { CAMERA, testFrames } from './test-frames.ts';

describe('views of splats', async () => {
  const { splatObject, wall, draw, expectTwin } = testFrames(await testGpu({ portable: true }));
  const placed = mat4.compose([0.1, 0, 0], quat.fromAxisAngle([1, 2, 3], 1), [1, 0.8, 1.1]);
  const cloud = await splatObject(randomSplats({ count: 400, seed: 1, shDegree: 2 }), placed);
  const flat = { ...CAMERA, fx: 40, fy: 35, orthographic: { far: 3.2 } };

  test('an orthographic camera draws and picks them', async () => {
    const { renderer, twin } = await expectTwin([cloud], { camera: flat });
    const pixel = twin.surfaces.findIndex((surface) => surface?.z > 2);
    const pick = await renderer.pickSplat(pixel % flat.width, Math.floor(pixel / flat.width));
    expect(pick.viewDepth).toBeCloseTo(twin.surfaces[pixel].z, 4);
  });

  test('an orthographic camera hides them behind a mesh', async () => {
    const { pixels } = await draw([cloud, await wall(2.6, 900)], { camera: flat });
    const white = (await draw([await wall(2.6, 900)], { camera: flat })).pixels[0] / 255;
    const inFront = { ...flat, orthographic: { far: 2.6 } };
    const { twin } = await expectTwin([cloud], { camera: inFront, background: [white, white, white] });
    expect(psnr(pixels, twin.pixels)).toBeGreaterThan(55);
  });

  test('the principal point may be off centre, and a window shows what the whole picture does', async () => {
    const large = await splatObject(randomSplats({ count: 100, seed: 2, scales: [0.05, 0.5] }));
    const camera = { ...CAMERA, fx: 200, fy: 200, cx: 20, cy: 55 };
    const whole = (await expectTwin([large], { camera })).pixels;
    const rect = { x: 32, y: 16, width: 16, height: 32 };
    const inRect = (pixel) => pixel % 101 >= 32 && pixel % 101 < 48 && pixel >= 16 * 101 && pixel < 48 * 101;
    const { pixels } = await draw([large], { camera: windowOf(camera, rect) });
    expect(
      psnr(
        pixels,
        whole.filter((_, i) => inRect(i >> 2)),
      ),
    ).toBeGreaterThan(65);
  });

  test("Mip-Splatting's filter follows the file unless it is chosen", async () => {
    const block = randomSplats({ count: 900, seed: 3, scales: [0.003, 0.03] });
    const [plain, marked] = [await splatObject(block), await splatObject(block, mat4.IDENTITY, { antialiased: true })];
    const filtered = await expectTwin([marked], {}, { lowPass: { dilation: 0.3, keepsMass: true } });
    const classic = await expectTwin([marked], { splatFilter: 'classic' });
    await expectTwin([plain], { splatFilter: 'mip' }, { lowPass: { dilation: 0.1, keepsMass: true } });
    expect(psnr(filtered.pixels, classic.pixels)).toBeLessThan(35);
  });

  test('section planes remove the splats whose centres they cut away', async () => {
    const sections = [
      { point: [0.2, 0, 0], normal: [0.6, 0, 0.8], capped: false },
      { point: [0, -0.3, 0], normal: [0, -1, 0], capped: true },
    ];
    const { report } = await expectTwin([cloud], { sections });
    expect(report.visibleSplats).toBeLessThan(0.7 * (await draw([cloud])).report.visibleSplats);
    const sparing = [{ ...sections[0], sparesSplats: true }, sections[1]];
    await expectTwin([cloud], { sections: sparing }, { sections: [sections[1]] });
  });

  test('centres are opaque dots, and depth is grey from white to black', async () => {
    const opaque = { ...cloud, block: { ...cloud.block, opacities: cloud.block.opacities.map((o) => o >= 1 / 255) } };
    await expectTwin([cloud], { splatView: 'centers' }, { objects: [opaque], splatScale: 0 });
    const objects = [{ splats: cloud.model.splats[0], worldFromModel: placed }];
    const [white, black] = shadedDepths({ objects, camera: CAMERA });
    const shade = (z) => Array(3).fill(Math.min(1, Math.max(0, Math.log(black / z) / Math.log(black / white))));
    await expectTwin([cloud], { splatView: 'depth' }, { shade });
  });

  test('a ring lies at two standard deviations along each axis', async () => {
    const block = randomSplats({ count: 1, seed: 4 });
    block.positions.set([0, 0, 1]);
    block.logScales.set([0.1, 0.05, 0.01].map(Math.log));
    block.rotations.set([1, 0, 0, 0]);
    block.opacities.set([0.1]);
    block.dc.fill(1.772);
    const camera = { ...CAMERA, worldFromView: mat4.IDENTITY, fx: 100, fy: 100, cx: 50.5, cy: 35.5 };
    const { pixels } = await draw([await splatObject(block)], { camera, splatView: 'rings' });
    const at = (x, y) => pixels[4 * ((35 + y) * camera.width + 50 + x)];
    for (const onRing of [at(20, 0), at(-20, 0), at(0, 10), at(0, -10)]) expect(onRing).toBeGreaterThan(180);
    expect([at(0, 0), at(18, 0), at(0, 8), at(22, 0), at(0, 12)]).toEqual([8, 8, 8, 0, 0]);
  });
});

test('splats of opacity above 1 have an opaque core, and cover that many times as much', async () => {
  const { splatObject, draw, expectTwin } = testFrames(await testGpu({ portable: true }));
  const block = randomSplats({ count: 60, seed: 2, shDegree: 1 });
  const mixed = { ...block, opacities: block.opacities.map((opacity) => 1.5625 * Math.sqrt(opacity)) };
  await expectTwin([await splatObject(mixed, mat4.IDENTITY, { hasCores: true })]);

  const covered = async (opacity: number) => {
    const one = randomSplats({ count: 1, seed: 1, scales: [0.2, 0.2] });
    const white = {
      ...one,
      positions: one.positions.fill(0),
      dc: one.dc.fill(1.7725),
      opacities: Float32Array.of(opacity),
    };
    const { pixels } = await draw([await splatObject(white, mat4.IDENTITY, { hasCores: true })]);
    return pixels.reduce((sum, value, at) => sum + (at % 4 === 0 ? value : 0), 0);
  };
  expect((await covered(1.5)) / (await covered(1))).toBeCloseTo(1.5, 1);
});
