import { describe, expect, test } from 'vitest';
import { lookAt } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { GpuModel } from '../frame/gpu-model.ts';
import { testFrames } from '../frame/test-frames.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { panoramaDirection } from '../raster/panorama.ts';
import { expectColor, lightOfByte, modelOf, shape, square, srgbByte, unlit } from '../raster/test-scene.ts';
import { at, lambert, lightOf, parallelFrom, row, sheet, skyOf, slab, testTraces } from './test-traces.ts';

const FEATURES = [
  'BVH_TRIANGLES',
  'BVH_CURVES',
  'BVH_POINTS',
  'BVH_SPLATS',
  'BVH_MOVING',
  'STRANDS',
  'SPLATS',
  'MOTION_BLUR',
  'PUNCTUAL_LIGHTS',
  'GROUND',
  'CATCHERS',
  'SECTIONS',
  'UNLIT',
  'VERTEX_COLORS',
];

describe('traced light and cameras', async () => {
  const gpu = await testGpu({ portable: true });
  const { object, trace } = testTraces(gpu, FEATURES);
  const { splatObject } = testFrames(gpu);
  const wall = () => object([{ ...square(9), material: lambert(0.5) }]);

  test('a sun, a point and a spot add up by the inverse square and the cosine', async () => {
    const lights = [
      lightOf({ color: [1, 0, 0], direction: [0.6, 0, -0.8] }),
      lightOf({ color: [0, 1, 0], kind: 'point', position: [1, 0, 2], intensity: 9 }),
      lightOf({ color: [0, 0, 1], kind: 'spot', position: [0, 0, 2], intensity: 9 }),
    ];
    const { light } = await trace([await wall()], { lights, samples: 256, only: { x: 7, y: 7, width: 8, height: 2 } });
    const falloff = (x: number) => ((0.5 / Math.PI) * 9 * 2) / Math.hypot(x, 0.14, 2) ** 3;
    const around = (x: number) => light({ x, y: 7, width: 2, height: 2 });
    expectColor(around(7), [0.4, falloff(1), falloff(0.14)], 0.025);
    expectColor(around(13), [0.4, falloff(0.5), 0], 0.025);
  });

  test('a turned panorama with a small sun lights a wall as the sum over its texels does', async () => {
    const sky = skyOf(([x, y, z]) => (x > 0.98 ? [30, 20, 0] : [0.1, 0.2 + 0.2 * y, 0.3 + 0.3 * z]));
    const expected = [0, 0, 0];
    for (let texel = 0; texel < 64 * 32; texel++) {
      const [x, y, z] = panoramaDirection(texel % 64, Math.floor(texel / 64), 64, 32);
      // Turned by -60 degrees about +Y, the sun at +X comes round towards +Z.
      const cosine = Math.max(0, x * Math.sin(Math.PI / 3) + z * Math.cos(Math.PI / 3));
      const solidAngle = (Math.PI / 32) ** 2 * Math.sqrt(1 - y * y);
      for (const c of [0, 1, 2])
        expected[c] += (0.25 / Math.PI) * cosine * solidAngle * sky.panorama.rgb[3 * texel + c];
    }
    const { light } = await trace([await wall()], { environment: { ...sky, rotationDegrees: -60, intensity: 0.5 } });
    expectColor(light(), expected, 0.003);
  });

  test('the ground shows only its shadow, on a background or as alpha', async () => {
    const block = await object([{ ...slab([0.5, 0.5, 0.5]), at: at([0, 0.5, 0]) }]);
    const camera = { ...parallelFrom([0, 0, 8]), worldFromView: lookAt([0, 8, 0], [0, 0, 0], [0, 0, -1]) };
    const lights = [lightOf({ direction: [Math.SQRT1_2, -Math.SQRT1_2, 0] })];
    const options = { camera, lights, ground: true, background: [0.2, 0.4, 0.6] as const, only: row(8) };
    const [opaque, clear] = [await trace([block], options), await trace([block], { ...options, transparent: true })];
    expect([opaque.pixel(3, 8), opaque.pixel(12, 8)]).toEqual([
      [51, 102, 153, 255],
      [0, 0, 0, 255],
    ]);
    expect([clear.pixel(3, 8)[3], clear.pixel(12, 8), clear.pixel(8, 8)[3]]).toEqual([0, [0, 0, 0, 255], 255]);
  });

  test('a lens blurs an edge by its circle of confusion, and finds its focus in the middle', async () => {
    const camera = { ...parallelFrom([0, 0, 8]), orthographic: undefined, fx: 32, fy: 32 };
    const edge = await object([{ ...square(9), material: unlit(1, 1, 1), at: at([8.999, 0, 0]) }]);
    const blurred = await trace([edge], { camera, aperture: 0.25, focusDistance: 4, samples: 1024, only: row(8) });
    // The lens's radius is 1, which at twice the focus is 4 pixels: the share of a disc beyond a chord.
    const share = (px: number) => 0.5 + (Math.asin(px / 4) + (px / 4) * Math.sqrt(1 - (px / 4) ** 2)) / Math.PI;
    expectColor([5, 9, 13].map((x) => blurred.pixel(x, 8)[0]) as never, [255 * share(-2.5), 255 * share(1.5), 255], 3);
    const focused = await trace([edge], { camera, aperture: 0.25, only: row(8) });
    expectColor([focused.pixel(7, 8)[0], focused.pixel(8, 8)[0], 0], [0, 255, 0], 9);
  });

  test('what moves while the shutter is open covers each pixel for its share of the time', async () => {
    const still = await GpuModel.upload(gpu, modelOf([{ ...square(0.5), material: unlit(1, 1, 1) }]));
    const motion = [mat4.translation([-1, 0, 0]), mat4.translation([1, 0, 0])];
    const meshes = still.meshes.posed((placed) => ({ ...placed, motion }));
    const model = { meshes, shownSplats: () => [] } as unknown as GpuModel;
    const { pixel } = await trace([{ model, worldFromModel: mat4.IDENTITY }], {
      samples: 4096,
      only: { ...row(8), x: 8, width: 8 },
    });
    expectColor([pixel(8, 8)[0], pixel(12, 8)[0], pixel(15, 8)[0]], [255 / 2, (255 * 0.375) / 2, 0], 2);
    still.release();
  });

  test('a section plane cuts a solid open, or caps it', async () => {
    const block = await object([{ ...slab([1, 1, 1]), material: lambert(0.5) }]);
    const lights = [lightOf({ kind: 'point', position: [0, 0, 2], intensity: 4 * Math.PI })];
    const cut = (capped: boolean) => [
      { point: [0, 0, 0] as const, normal: [0, 0, 1] as const, capped },
      { point: [0.5, 0, 0] as const, normal: [1, 0, 0] as const, capped },
    ];
    for (const [capped, distance] of [
      [true, 2],
      [false, 3],
    ] as const) {
      const { pixel } = await trace([block], { lights, sections: cut(capped), bounces: 0, only: row(8) });
      expectColor([pixel(8, 8)[0], pixel(11, 8)[0], 0], [srgbByte(2 / distance ** 2), 0, 0], 2);
    }
  });

  test('a hair is a lit tube, and a point a lit ball', async () => {
    const hair = {
      ...shape(
        'lines',
        [
          [-1, -3, 0],
          [-1, 3, 0],
        ],
        [0, 1],
      ),
      radii: Float32Array.of(0.5, 0.5),
    };
    const point = {
      ...shape('points', [[1, 0, 0]]),
      radii: Float32Array.of(0.75),
      colors: Uint8Array.of(255, 0, 0, 255),
    };
    const scene = await object([hair, point].map((each) => ({ ...each, material: lambert(1) })));
    const camera = { ...parallelFrom([0, 0, 8]), width: 32, height: 32, fx: 8, fy: 8 };
    const { light } = await trace([scene], { camera, lights: [lightOf()], bounces: 0 });
    // The mean cosine is pi / 4 over a tube, and 2 / 3 over a ball.
    const [left, right] = [0, 16].map((x) => vec3.scale(light({ x, y: 0, width: 16, height: 32 }), 8));
    expectColor([left[1], right[0], right[1]], [Math.PI, (2 / 3) * Math.PI * 0.75 ** 2, 0], 0.03);
  });

  test('splats show in a mirror, light a wall, and take the shadow of a mesh', async () => {
    const [behindCamera, behindAll] = [
      await splatObject(sheet(9, [0.8, 0.4, 0])),
      await splatObject(sheet(-1, [0.8, 0.4, 0])),
    ];
    const mirror = { ...square(1), at: at([-1, 0, 0]), material: { ...lambert(1), metallic: 1, roughness: 0 } };
    const walls = await object([mirror, { ...square(1), at: at([1, 0, 0]), material: lambert(0.5) }]);
    const { light } = await trace([walls, behindCamera], { samples: 128, only: { x: 2, y: 6, width: 12, height: 4 } });
    const glow = [lightOfByte(204), lightOfByte(102), 0] as const;
    expectColor(light({ x: 2, y: 6, width: 4, height: 4 }), glow, 0.01);
    expectColor(light({ x: 10, y: 6, width: 4, height: 4 }), vec3.scale(glow, 0.5), 0.01);

    const lights = [lightOf({ direction: [0, -Math.SQRT1_2, -Math.SQRT1_2] })];
    const { pixel } = await trace([walls, behindAll], { lights, only: { x: 8, y: 0, width: 1, height: 16 } });
    expect([pixel(8, 1), pixel(8, 14)]).toEqual([
      [204, 102, 0, 255],
      [0, 0, 0, 255],
    ]);
  });

  test('an empty scene shows its backdrop', async () => {
    const { pixel } = await trace([], { environment: skyOf(() => [0.5, 0.5, 0.5]), samples: 1 });
    expect(pixel(3, 3)).toEqual([188, 188, 188, 255]);
  });
});
