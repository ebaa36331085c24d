import { describe, expect, test } from 'vitest';
import { lookAt } from '../../geometry/cameras/camera.ts';
import type { EncodedImage, Material, TextureUse } from '../../geometry/looks/material.ts';
import { DEVICE_KINDS, testGpu } from '../gpu/test-gpu.ts';
import { MeshChunks } from './mesh-chunks.ts';
import {
  expectColor,
  FRONT_CAMERA,
  lightOfByte,
  modelOf,
  pngOf,
  square,
  srgbByte,
  TestStage,
  textureUse,
  unlit,
  type Shape,
} from './test-scene.ts';

const texel = (x: number, y: number) => [10 + 60 * x, 250 - 70 * y, 3 + 9 * x * y];
const SIXTEEN = pngOf(4, 4, texel);

describe.each(DEVICE_KINDS)('textures at $kind', async (options) => {
  const stage = new TestStage(await testGpu(options));
  const poster = (
    image: EncodedImage,
    use: Partial<TextureUse> = {},
    material: Partial<Material> = {},
    base: Shape = square(),
  ) =>
    modelOf([{ ...base, material: { ...unlit(1, 1, 1), baseColorTexture: textureUse(0, use), ...material } }], [image]);

  /** Checks the middle of each of the 4 x 4 cells that the square fills. */
  async function expectCells(model: ReturnType<typeof poster>, expected: (x: number, y: number) => number[]) {
    const picture = await stage.show(model);
    for (let cell = 0; cell < 16; cell++) {
      const [x, y] = [cell % 4, cell >> 2];
      expectColor(picture.color(8 * x + 4, 8 * y + 4), expected(x, y));
    }
  }

  test('an unlit surface shows its texels as they are, upright', () => expectCells(poster(SIXTEEN), texel));

  test('an opaque material keeps the colour under zero alpha', () =>
    expectCells(poster(pngOf(4, 4, (x, y) => [...texel(x, y), 0])), texel));

  test('factor, vertex colour and texel multiply as light', () => {
    const tinted = { ...square(), colors: new Uint8Array(16).fill(180) };
    return expectCells(poster(SIXTEEN, {}, unlit(0.5, 0.5, 0.5), tinted), (x, y) =>
      texel(x, y).map((byte) => srgbByte(0.5 * lightOfByte(180) * lightOfByte(byte))),
    );
  });

  test('a texture may use the second set of coordinates', () => {
    const twoSets = { ...square(), uvs: [new Float32Array(8), square().uvs![0].map((value) => 1 - value)] };
    return expectCells(poster(SIXTEEN, { uvSet: 1 }, {}, twoSets), (x, y) => texel(3 - x, 3 - y));
  });

  test('a texture transform turns and shifts it', () =>
    expectCells(poster(SIXTEEN, { transform: [0, 1, -1, 0, 1, 0.25] }), (x, y) => texel(3 - y, (x + 1) % 4)));

  test('each axis wraps in its own way', () =>
    expectCells(
      poster(SIXTEEN, { transform: [1, 0, 0, 1, 0.5, 0.5], wrap: ['clamp-to-edge', 'mirror-repeat'] }),
      (x, y) => texel([2, 3, 3, 3][x], [2, 3, 3, 2][y]),
    ));

  test('mip levels average light, not bytes', async () => {
    // One white column in four, so that the larger levels alone would not give the mean.
    const stripes = pngOf(256, 256, (x) => (x % 4 === 0 ? [255, 255, 255] : [0, 0, 0]));
    const picture = await stage.show(poster(stripes, { filter: 'linear' }));
    expectColor(picture.color(11, 17), Array(3).fill(srgbByte(0.25)), 2);
  });

  test('stripes that run into the distance stay sharp', async () => {
    const stripes = pngOf(64, 64, (x) => (x & 2 ? [255, 255, 255] : [0, 0, 0]));
    const camera = { ...FRONT_CAMERA, worldFromView: lookAt([0, -40, 7], [0, 0, 0], [0, 0, 1]), fx: 1280, fy: 640 };
    const picture = await stage.show(poster(stripes, { filter: 'linear' }), { camera });
    // A pixel spans half a texel across the stripes and six along them: without anisotropy, all would be grey.
    const row = Array.from({ length: 16 }, (_, x) => picture.color(8 + x, 16)[0]);
    expect(Math.max(...row) - Math.min(...row)).toBeGreaterThan(150);
  });

  test('a mask cuts colour and depth where alpha is below the cutoff', async () => {
    const fading = pngOf(4, 1, (x) => [255, 255, 255, [0, 100, 110, 255][x]]);
    const picture = await stage.show(poster(fading, {}, { alphaMode: 'mask', alphaCutoff: 0.41 }));
    expect([4, 12, 20, 28].map((x) => picture.color(x, 9)[0])).toEqual([0, 0, 255, 255]);
    expect(picture.coveredPx()).toBe(512);
  });

  test('a blended texture mixes by its alpha, and has depth only where it is solid', async () => {
    const fading = pngOf(4, 1, (x) => [255, 255, 255, [0, 100, 200, 255][x]]);
    const picture = await stage.show(poster(fading, {}, { alphaMode: 'blend' }));
    expectColor([picture.color(12, 9)[0], picture.color(20, 9)[0], picture.color(28, 9)[0]], [100, 200, 255]);
    expect([4, 12, 20, 28].map((x) => picture.depth(x, 9) > 0)).toEqual([false, false, false, true]);
  });

  test('an image that cannot be decoded is named in a warning, and the factor shows', async () => {
    const broken = { name: 'wood.jpg', mimeType: 'image/jpeg', bytes: new Uint8Array([255, 216, 1, 2]) };
    const model = poster(broken, {}, unlit(1, 0, 1));
    const chunks = await MeshChunks.upload(stage.gpu, model);
    expect(chunks.warnings).toEqual([expect.stringMatching(/"wood\.jpg".*could not be decoded/)]);
    chunks.release();
    expectColor((await stage.show(model)).color(5, 5), [255, 0, 255], 0);
  });

  test('an image past the size limit is scaled down', async () => {
    const width = stage.gpu.device.limits.maxTextureDimension2D + 808;
    const model = poster(pngOf(width, 2, (x) => texel(Math.floor((4 * x) / width), 0)));
    const chunks = await MeshChunks.upload(stage.gpu, model);
    expect(chunks.warnings).toEqual([expect.stringContaining(`${width} x 2 pixels`)]);
    chunks.release();
    const picture = await stage.show(model);
    for (const x of [0, 1, 2, 3]) expectColor(picture.color(8 * x + 4, 9), texel(x, 0), 2);
  });
});
