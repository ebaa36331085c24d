import { describe, expect, test } from 'vitest';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { MaterialOverride } from '../../geometry/looks/material-override.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { expectColor, lightOfByte, pngOf, square, srgbByte, textureUse, unlit } from '../raster/test-scene.ts';
import { at, ball, lambert, lightOf, parallelFrom, row, skyOf, slab, testTraces } from './test-traces.ts';

const GREY = lightOfByte(200);
const FURNACE = skyOf(() => [GREY, GREY, GREY]);
const WHITE = skyOf(() => [1, 1, 1]);
const MIDDLE = { x: 6, y: 6, width: 4, height: 4 };

const FINISHES: Record<string, MaterialOverride> = {
  'rough plastic': { roughness: 1 },
  'satin plastic': { roughness: 0.4 },
  'polished plastic': { roughness: 0 },
  mirror: { metallic: 1, roughness: 0 },
  'satin metal': { metallic: 1, roughness: 0.45 },
  'rough metal': { metallic: 1, roughness: 1 },
  'half metal': { metallic: 0.5, roughness: 0.7 },
  'clear coat': { clearcoat: 1 },
  glass: { transmission: 1, roughness: 0 },
  'frosted glass': { transmission: 1, roughness: 0.6 },
  subsurface: { subsurface: 1, subsurfaceRadius: 0.5 },
  fog: { fogDensity: 1 },
};

const FEATURES = [
  'GLASS',
  'CLEARCOAT',
  'SUBSURFACE',
  'FOG',
  'UNLIT',
  'PUNCTUAL_LIGHTS',
  'TEXTURES',
  'NORMAL_MAPS',
  'VERTEX_COLORS',
  'BVH_CUTOUTS',
];

describe('traced materials', async () => {
  const gpu = await testGpu({ portable: true });
  const { object, trace } = testTraces(gpu, FEATURES);
  const slow = gpu.adapter.software;

  test('white balls of every finish vanish in a furnace, to within 1%', async ({ annotate }) => {
    const { model } = await object([{ ...ball(), material: { baseColor: [1, 1, 1, 1] } }]);
    const finishes = Object.entries(FINISHES);
    const objects = finishes.map(([, material], i) => ({
      model,
      material,
      worldFromModel: mat4.translation([8 * i - 44, 0, 0]),
    }));
    const camera = { ...parallelFrom([0, 0, 8]), width: 8 * 12 * 2, height: 4, fx: 2, fy: 2 };
    const { light } = await trace(objects, { camera, environment: FURNACE, bounces: 64, samples: slow ? 128 : 8192 });
    const errors = finishes.map(
      ([name], i) => [name, light({ x: 16 * i + 6, y: 0, width: 4, height: 4 })[1] / GREY - 1] as const,
    );
    await annotate(errors.map(([name, error]) => `${name} ${(100 * error).toFixed(2)}%`).join(', '));
    expect(errors.filter(([, error]) => !(Math.abs(error) < 0.01))).toEqual([]);
  });

  test('a solid absorbs by its depth, a black fog likewise, and a thick body shows its colour', async () => {
    const clear = {
      ...lambert(1),
      transmission: 1,
      ior: 1,
      roughness: 0,
      volume: { absorption: [0, 0.5, 2] as const, thickness: 1 },
    };
    const options = { environment: WHITE, samples: slow ? 256 : 2048, only: MIDDLE };
    const tinted = await trace([await object([{ ...slab([3, 3, 0.5]), material: clear }])], options);
    expectColor(tinted.light(MIDDLE), [1, Math.exp(-0.5), Math.exp(-2)], 0.005);

    const smoke = await object([slab([3, 3, 1])], { material: { fogDensity: 0.4, baseColor: [0, 0, 0] } });
    // A path gets through or not, so the error is 0.5 over the root of their number. Both bounds are over three times that.
    const [samples, bound] = slow ? [48, 0.015] : [2048, 0.005];
    for (const [z, depth] of [
      [8, 2],
      [0.6, 1.5],
    ]) {
      const { light } = await trace([smoke], { environment: WHITE, samples, camera: parallelFrom([0, 0, z]) });
      expect(Math.abs(light()[0] - Math.exp(-0.4 * depth))).toBeLessThan(bound);
    }

    const wax = await object([{ ...slab([9, 9, 3]), material: lambert(0.7, 0.4, 0.1) }], {
      material: { subsurface: 1, subsurfaceRadius: 0.05 },
    });
    expectColor((await trace([wax], options)).light(MIDDLE), [0.7, 0.4, 0.1], 0.02);
  });

  test('a tilted slab of glass shifts what lies behind it by Snell’s law, and reflects by Fresnel’s', async () => {
    const tilt = mat4.compose([0, 0, 0], [0, Math.sin(Math.PI / 8), 0, Math.cos(Math.PI / 8)], [1, 1, 1]);
    const glass = {
      baseColor: [1, 1, 1, 1] as const,
      transmission: 1,
      roughness: 0,
      volume: { absorption: [0, 0, 0] as const, thickness: 1 },
    };
    const scene = await object([
      { ...slab([5, 5, 1]), material: glass, at: [tilt] },
      { ...square(20), material: unlit(1, 1, 1), at: at([20, 0, -6]) },
    ]);
    const refracted = Math.asin(Math.SQRT1_2 / 1.5);
    const shift = (2 * Math.sin(Math.PI / 4 - refracted)) / Math.cos(refracted);
    const { light } = await trace([scene], { samples: 1024, bounces: 1, only: row(8) });
    const passed = light({ x: 12, y: 8, width: 4, height: 1 })[0];
    expect(passed).toBeCloseTo(0.95 ** 2, 1.5);
    expect((4 * light()[0]) / passed).toBeCloseTo(2 - shift, 1.5);
  });

  test('textures, vertex colours and a normal map land where the rasteriser puts them', async () => {
    const images = [
      pngOf(2, 2, (x, y) => [x ? 255 : 40, y ? 200 : 60, 128]),
      pngOf(2, 1, (x) => (x ? [128, 218, 218] : [218, 128, 218])),
    ];
    const colors = new Uint8Array(16).map((_, i) => (i % 4 === 2 ? 0 : 255));
    const painted = await object(
      [{ ...square(), colors, material: { ...lambert(1), baseColorTexture: textureUse(0) } }],
      {},
      images,
    );
    const { pixel } = await trace([painted], { lights: [lightOf()], samples: 4 });
    expect([pixel(3, 3), pixel(12, 3), pixel(3, 12)]).toEqual([
      [40, 60, 0, 255],
      [255, 60, 0, 255],
      [40, 200, 0, 255],
    ]);

    const bumpy = await object(
      [{ ...square(), material: { ...lambert(1), normalTexture: textureUse(1) } }],
      {},
      images,
    );
    const fromAbove = await trace([bumpy], {
      bounces: 0,
      only: row(8),
      lights: [lightOf({ direction: [0, -Math.SQRT1_2, -Math.SQRT1_2] })],
    });
    expectColor([fromAbove.pixel(3, 8)[0], fromAbove.pixel(12, 8)[0], 0], [srgbByte(0.5), 255, 0]);
  });

  test('masked, blended and glass surfaces cast the shadows of their alpha and their colour', async () => {
    const holes = pngOf(2, 1, (x) => [255, 255, 255, x ? 255 : 0]);
    const screens = [
      { ...square(1), at: at([-1, 1, 1]), material: { alphaMode: 'mask' as const, baseColorTexture: textureUse(0) } },
      {
        ...square(1),
        at: at([1, 1, 1]),
        material: { alphaMode: 'blend' as const, baseColor: [1, 1, 1, 0.25] as const },
      },
      { ...square(1), at: at([1, -1, 1]), material: { transmission: 1, baseColor: [1, 0.5, 0, 1] as const } },
    ];
    const objects = [
      await object([{ ...square(), material: lambert(1) }]),
      await object(screens, { rays: { camera: false } }, [holes]),
    ];
    const { light } = await trace(objects, { lights: [lightOf()], bounces: 0, samples: 4 });
    const lightAt = (x: number, y: number) => light({ x, y, width: 1, height: 1 });
    expectColor([lightAt(1, 3)[0], lightAt(6, 3)[0], lightAt(12, 3)[0]], [1, 0, 0.75], 0.01);
    expectColor(lightAt(12, 12), [0.92, 0.46, 0], 0.01);
  });
});
