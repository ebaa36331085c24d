import { describe, expect, test } from 'vitest';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { TEXTURE_SLOTS } from '../../geometry/looks/material.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { linkShader } from '../gpu/shader-source.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { MeshChunks } from './mesh-chunks.ts';
import { paintPanorama } from './panorama.ts';
import { passesFor, pipelineRequest, withAlpha } from './pipelines.ts';
import {
  cameraFrom,
  DIRECTIONS,
  ONE_TEXEL,
  overSky,
  reflectionOf,
  WITH_EFFECT_TEXTURES,
  WITH_EFFECTS,
} from './test-effects.ts';
import { display, expectColor, modelOf, pngOf, square, TestStage, textureUse } from './test-scene.ts';

const NIGHT = paintPanorama(8, 4, () => [0, 0, 0]);
const sky = ([x, y, z]) => [0.6 + 0.3 * x, 0.6 + 0.3 * y, 0.5 + 0.3 * z];
const SKY = paintPanorama(64, 32, sky);
/** In 255ths. A film's colours are summed here with a closer fit to the eye than the one that glTF prescribes. */
const toleranceFor = ({ iridescence }) => (iridescence ? 5 : 2);
const scaling = (size) => mat4.compose([0, 0, 0], [0, 0, 0, 1], [size, size, size]);

describe('rasterised effects', async () => {
  const gpu = await testGpu({ portable: true });
  const stage = new TestStage(gpu);
  const seen = async (material, toEye, shot) =>
    (await stage.show(modelOf([{ ...square(), material }], [ONE_TEXEL]), { camera: cameraFrom(toEye), ...shot })).color(
      2,
      2,
    );
  const sunFrom = (toLight) => ({
    panorama: NIGHT,
    lights: [
      {
        kind: 'sun',
        position: [0, 0, 0],
        direction: vec3.scale(toLight, -1),
        color: [1, 1, 1],
        intensity: 1,
        coneDegrees: 90,
        coneSoftness: 0,
      },
    ],
  });

  test.each(Object.entries(WITH_EFFECTS))('%s follows the BRDF under a sun', async (_, material) => {
    for (const [toEye, toLight] of DIRECTIONS)
      expectColor(
        await seen(material, toEye, sunFrom(toLight)),
        display(reflectionOf(material, toEye)(toLight)),
        toleranceFor(material),
      );
  });

  test.each(Object.entries(WITH_EFFECTS))('%s is near the sum of the BRDF over a sky', async (_, material) => {
    for (const [toEye] of [DIRECTIONS[1], DIRECTIONS[3]]) {
      const reflected = reflectionOf(material, toEye);
      const light = overSky((toLight) => reflected(toLight).map((share, c) => share * sky(toLight)[c]));
      expectColor(await seen(material, toEye, { panorama: SKY }), display(light), 8);
    }
  });

  test("a panorama's lamp is drawn out along the grain, and not across it", async () => {
    const toLamp = vec3.normalize([0.8, 0, 1]);
    const lamp = (direction) => Array(3).fill(4 * Math.exp(30 * (vec3.dot(direction, toLamp) - 1)));
    for (const radians of [0, Math.PI / 2]) {
      const material = {
        baseColor: [1, 1, 1, 1],
        metallic: 1,
        roughness: 0.15,
        anisotropy: { strength: 0.5, radians },
      };
      const reflected = reflectionOf(material, [0, 0, 1]);
      const light = overSky((toLight) => vec3.scale(reflected(toLight), lamp(toLight)[0]), 40_000);
      expectColor(await seen(material, [0, 0, 1], { panorama: paintPanorama(128, 64, lamp) }), display(light), 20);
    }
  });

  test.each(WITH_EFFECT_TEXTURES)('the textures of %s act as their factors', async (_, textured, plain) => {
    for (const [toEye, toLight] of DIRECTIONS)
      expectColor(
        await seen(textured, toEye, sunFrom(toLight)),
        display(reflectionOf(plain, toEye)(toLight)),
        toleranceFor(plain),
      );
  });

  test("a volume passes what its thickness leaves, by its factor, its texture and its node's scale", async () => {
    const glass = { baseColor: [1, 1, 1, 1], transmission: 1, roughness: 0 };
    const solid = (thickness, rest) => ({ ...glass, volume: { absorption: [0.2, 0.5, 1], thickness }, ...rest });
    const place = (x, size = 1) => mat4.multiply(mat4.translation([x, 0, 0]), scaling(size));
    const shapes = [
      {
        ...square(0.2),
        material: {
          ...glass,
          baseColor: [...[0.2, 0.5, 1].map((each) => Math.exp(-0.8 * each)), 1],
          doubleSided: false,
        },
        at: [place(-1.5)],
      },
      { ...square(0.2), material: solid(0.8), at: [place(-0.5)] },
      { ...square(0.2), material: solid(2, { thicknessTexture: textureUse(0) }), at: [place(0.5)] },
      { ...square(0.2), material: solid(0.4), at: [place(9), place(1.5, 2)] },
    ];
    const model = modelOf(shapes, [pngOf(1, 1, () => [0, 102, 0])]);
    // The object's own scale changes no tint.
    for (const size of [1, 0.001]) {
      const worldFromView = mat4.multiply(mat4.translation([0, 0, -3]), cameraFrom([0, 0, 1]).worldFromView);
      const camera = { ...cameraFrom([0, 0, 1]), worldFromView, width: 32, fx: 8 / size, fy: 8 / size };
      const picture = await stage.show(model, {
        camera,
        worldFromModel: scaling(size),
        panorama: SKY,
        background: [1, 1, 1],
      });
      const [wall, ...volumes] = [4, 12, 20, 28].map((x) => picture.color(x, 2));
      expect(wall[2]).toBeLessThan(200);
      for (const color of volumes) expectColor(color, wall);
    }
  });

  test('a material with every texture compiles within the default limits, and a plain one has no code for any', async () => {
    const maps = Object.fromEntries(TEXTURE_SLOTS.map((slot) => [slot, textureUse(0)]));
    const all = {
      ...Object.assign({}, ...Object.values(WITH_EFFECTS)),
      ...maps,
      transmission: 1,
      volume: { absorption: [1, 1, 1], thickness: 1 },
    };
    const chunks = await MeshChunks.upload(gpu, modelOf([{ ...square(), material: all }, square()], [ONE_TEXEL]));
    const [full, plain] = chunks.meshes.placed.map(({ shape, material }) => passesFor(shape, material, false, 'none'));
    chunks.release();
    expect(chunks.warnings).toEqual([expect.stringContaining('more textures than can be drawn at once')]);
    await gpu.kernels.render(pipelineRequest(withAlpha(full.blended[0], 'peel')));
    expect(
      (await linkShader(pipelineRequest(plain.solid))).match(/(fn|var\S*) \w*(sheen|film|brushed|effects)/gi),
    ).toBeNull();
  });
});
