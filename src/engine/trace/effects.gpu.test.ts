import { describe, expect, test } from 'vitest';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import {
  cameraFrom,
  DIRECTIONS,
  ONE_TEXEL,
  overSky,
  reflectionOf,
  WITH_EFFECT_TEXTURES,
  WITH_EFFECTS,
} from '../raster/test-effects.ts';
import { square } from '../raster/test-scene.ts';
import { at, lightOf, skyOf, testTraces } from './test-traces.ts';

const WHITE = { baseColor: [1, 1, 1, 1] };
const CASES = [
  ...Object.entries(WITH_EFFECTS).map(([name, material]) => [name, material, material]),
  ...WITH_EFFECT_TEXTURES,
];
const sky = ([x, y, z]) => [0.5 + 0.3 * x, 0.5 + 0.3 * y, 0.4 + 0.3 * z];

/** The BRDF, with the light that a metal loses between its facets put back as the tracer does it (Turquin 2019). */
function tracedReflection(material, toEye) {
  const reflected = reflectionOf(material, toEye);
  if (!material.metallic) return reflected;
  const [kept] = overSky(reflectionOf({ ...material, ...WHITE, iridescence: undefined }, toEye), 20_000);
  return (toLight) => reflected(toLight).map((share, c) => share * (1 + material.baseColor[c] * (1 / kept - 1)));
}

describe('traced effects', async () => {
  const gpu = await testGpu({ portable: true });
  const { object, trace } = testTraces(gpu);

  /** The light from a square of each material. They share a picture, and so one kernel. */
  async function lightsOf(materials, toEye, options) {
    const camera = { ...cameraFrom(toEye), width: 8 * materials.length, fx: 4, orthographic: { far: 100 } };
    camera.worldFromView = camera.worldFromView
      .with(12, 40 * toEye[0])
      .with(13, 40 * toEye[1])
      .with(14, 40 * toEye[2]);
    // Along the picture's rows, within the plane z = 0, so that no square lights another.
    const right = vec3.at(camera.worldFromView, 0);
    const places = materials.map((_, i) => {
      const offset = vec3.scale(right, 2 * i + 1 - materials.length);
      return vec3.subtract(offset, vec3.scale(toEye, offset[2] / toEye[2]));
    });
    const shapes = materials.map((material, i) => ({ ...square(0.8), material, at: at(places[i]) }));
    const { light } = await trace([await object(shapes, {}, [ONE_TEXEL])], { camera, ...options });
    return materials.map((_, i) => light({ x: 8 * i + 3, y: 0, width: 2, height: 4 }));
  }

  function expectNear(lights, expected, share) {
    const errors = lights.map(
      (light, i) =>
        Math.max(...light.map((value, c) => Math.abs(value - expected[i][c]))) / Math.max(...expected[i], 0.01),
    );
    const named = CASES.map(([name], i) => ({ name, light: lights[i], expected: expected[i] }));
    expect(named.filter((_, i) => !(errors[i] < share))).toEqual([]);
  }

  const materials = CASES.map(([, material]) => material);

  test('follow the BRDF under a sun', async () => {
    for (const [toEye, toLight] of DIRECTIONS) {
      const lights = [lightOf({ direction: vec3.scale(toLight, -1), intensity: 0.15 })];
      const expected = CASES.map(([, , plain]) => vec3.scale(tracedReflection(plain, toEye)(toLight), 0.15));
      expectNear(await lightsOf(materials, toEye, { lights, samples: 4, bounces: 0 }), expected, 0.1);
    }
  });

  test('are sampled without bias under a sky', async () => {
    const [toEye] = DIRECTIONS[3];
    const expected = CASES.map(([, , plain]) => tracedReflection(plain, toEye)).map((reflected) =>
      overSky((toLight) => reflected(toLight).map((share, c) => share * sky(toLight)[c])),
    );
    expectNear(await lightsOf(materials, toEye, { environment: skyOf(sky), samples: 256 }), expected, 0.1);
  });

  test('keep a white surface white in a furnace', async ({ annotate }) => {
    const brushed = (strength, radians) => ({
      ...WHITE,
      metallic: 1,
      roughness: 0.2,
      anisotropy: { strength, radians },
    });
    const white = [
      ...[0.2, 0.5, 1].map((roughness) => ({ ...WHITE, sheen: { color: [1, 1, 1], roughness } })),
      ...[0.5, 1].flatMap((strength) => [0, 0.8, Math.PI / 2].map((radians) => brushed(strength, radians))),
    ];
    for (const toEye of [[0, 0, 1], vec3.normalize([0, 1, 0.4])]) {
      const lights = await lightsOf(white, toEye, { environment: skyOf(() => [0.5, 0.5, 0.5]), samples: 256 });
      const errors = lights.map(([, green]) => Math.abs(2 * green - 1));
      await annotate(errors.map((error) => error.toFixed(3)).join(' '));
      expect(Math.max(...errors.slice(0, 3))).toBeLessThan(0.01);
      // What an anisotropic surface loses between its facets is only estimated.
      expect(Math.max(...errors)).toBeLessThan(0.04);
    }
  });
});
