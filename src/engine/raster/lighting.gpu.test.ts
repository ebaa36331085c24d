import { describe, expect, test } from 'vitest';
import { lookAt, rayThrough } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Material } from '../../geometry/looks/material.ts';
import * as quat from '../../geometry/maths/quat.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { DEVICE_KINDS, testGpu } from '../gpu/test-gpu.ts';
import { paintPanorama } from './panorama.ts';
import {
  display,
  expectColor,
  FRONT_CAMERA,
  lightOfByte,
  modelOf,
  pngOf,
  shape,
  square,
  TestStage,
  textureUse,
  type Shape,
  type Shot,
} from './test-scene.ts';

/** The BRDF of the glTF specification's appendix B, times the cosine. */
function brdf(color: Vec3, metallic: number, roughness: number, normal: Vec3, toEye: Vec3, toLight: Vec3) {
  const [alpha2, nv, nl] = [roughness ** 4, vec3.dot(normal, toEye), vec3.dot(normal, toLight)];
  if (nl <= 0) return [0, 0, 0];
  const half = vec3.normalize(vec3.add(toLight, toEye));
  const distribution = alpha2 / (Math.PI * (vec3.dot(normal, half) ** 2 * (alpha2 - 1) + 1) ** 2);
  const visibility =
    0.5 / (nl * Math.sqrt(alpha2 + (1 - alpha2) * nv * nv) + nv * Math.sqrt(alpha2 + (1 - alpha2) * nl * nl));
  const fresnel = (f0: number) => f0 + (1 - f0) * (1 - vec3.dot(toEye, half)) ** 5;
  return color.map((albedo) => {
    const dielectric = ((1 - fresnel(0.04)) * albedo) / Math.PI + fresnel(0.04) * distribution * visibility;
    return (dielectric * (1 - metallic) + fresnel(albedo) * distribution * visibility * metallic) * nl;
  });
}

/** Summed over the whole sphere of light by brute force. */
function reflected(
  color: Vec3,
  metallic: number,
  roughness: number,
  normal: Vec3,
  toEye: Vec3,
  lightFrom: (direction: Vec3) => Vec3,
) {
  const steps = 40_000;
  const sum = [0, 0, 0];
  for (let i = 0; i < steps; i++) {
    const z = 1 - (2 * i + 1) / steps;
    const toLight: Vec3 = [
      Math.sqrt(1 - z * z) * Math.cos(2.399963 * i),
      Math.sqrt(1 - z * z) * Math.sin(2.399963 * i),
      z,
    ];
    const shares = brdf(color, metallic, roughness, normal, toEye, toLight);
    lightFrom(toLight).forEach((light, c) => (sum[c] += (shares[c] * light * 4 * Math.PI) / steps));
  }
  return sum;
}

/** Differs along every axis and in every channel, so that any swapped axis shows. */
const sky = ([x, y, z]: Vec3): Vec3 => [
  0.5 + 0.3 * x + 0.15 * y * z,
  0.5 + 0.3 * y + 0.15 * x * z,
  0.45 + 0.25 * z + 0.15 * (x * x - y * y + x * y),
];
const SKY = paintPanorama(128, 64, sky);
const withNormal = (normal: Vec3): Shape => ({
  ...square(),
  normals: new Float32Array([normal, normal, normal, normal].flat()),
});

describe.each(DEVICE_KINDS)('lighting at $kind', async (options) => {
  const stage = new TestStage(await testGpu(options));
  const middle = async (shown: Shape, shot: Shot = {}, images = [pngOf(1, 1, () => [0, 0, 0])]) =>
    (await stage.show(modelOf([shown], images), { panorama: SKY, ...shot })).color(16, 16);

  /** A square that faces `normal`, seen from about `from`. */
  function facing(normal: Vec3, from: Vec3) {
    const camera = { ...FRONT_CAMERA, worldFromView: lookAt(vec3.scale(from, 4), [0, 0, 0], [0.1, 1, 0]) };
    const toEye = vec3.normalize(vec3.scale(rayThrough(camera, 16.5, 16.5).direction, -1));
    return { camera, worldFromModel: lookAt([0, 0, 0], normal, [0.1, 1, 0]), toEye };
  }

  const NORMALS = (
    [
      [1, 0.3, 0.4],
      [-1, -0.4, 0.2],
      [0.3, 1, -0.4],
      [0.4, -1, 0.3],
      [-0.4, 0.3, 1],
      [0.2, -0.4, -1],
    ] as const
  ).map(vec3.normalize);

  test('a mirror shows the panorama, on every face of the cube', async () => {
    for (const normal of NORMALS) {
      const shot = facing(normal, vec3.add(normal, [0.1, 0.1, -0.1]));
      const bounced = vec3.subtract(vec3.scale(normal, 2 * vec3.dot(normal, shot.toEye)), shot.toEye);
      const material = { baseColor: [1, 1, 1, 1], metallic: 1, roughness: 0 } as const;
      expectColor(await middle({ ...square(), material }, shot), display(sky(bounced)), 1.5);
    }
  });

  // Rougher metals gain the light that bounces between facets, which the specification's BRDF loses: see the furnace.
  test.each([
    [0, 0.3],
    [0, 0.6],
    [0, 1],
    [1, 0.3],
    [0.5, 0.35],
  ])('metallic %d, roughness %d is within 4 of 255 of the glTF BRDF', async (metallic, roughness) => {
    const color: Vec3 = [0.8, 0.5, 0.3];
    for (const normal of NORMALS) {
      const shot = facing(normal, vec3.add(normal, [0.35, -0.3, 0.3]));
      const actual = await middle({ ...square(), material: { baseColor: [...color, 1], metallic, roughness } }, shot);
      expectColor(actual, display(reflected(color, metallic, roughness, normal, shot.toEye, sky)), 4);
    }
  });

  test('roughness spreads a small light as GGX does', async () => {
    const lamp = ([, , z]: Vec3): Vec3 => vec3.scale([1, 1, 1], 0.1 + 2 * Math.exp(60 * (z - 1)));
    const panorama = paintPanorama(128, 64, lamp);
    for (const roughness of [0.25, 0.35, 0.46]) {
      for (const degrees of [0, 15, 40]) {
        const normal: Vec3 = [Math.sin((degrees * Math.PI) / 180), 0, Math.cos((degrees * Math.PI) / 180)];
        const shot = { ...facing(normal, normal), panorama, exposure: -1 };
        const actual = await middle(
          { ...square(), material: { baseColor: [1, 1, 1, 1], metallic: 1, roughness } },
          shot,
        );
        const light = reflected([1, 1, 1], 1, roughness, normal, shot.toEye, lamp);
        expectColor(actual, display(light.map((value) => value / 2)), 12);
      }
    }
  });

  test('a white surface vanishes in a white furnace', async () => {
    const panorama = paintPanorama(64, 32, () => [0.5, 0.5, 0.5]);
    for (const [metallic, roughness] of [
      [0, 0.1],
      [0, 1],
      [1, 0.5],
      [1, 1],
    ]) {
      for (const from of [
        [0, 0, 1],
        [1, 0, 0.25],
      ] as const) {
        const material = { baseColor: [1, 1, 1, 1], metallic, roughness } as const;
        const actual = await middle({ ...square(), material }, { ...facing([0, 0, 1], from), panorama });
        expectColor(actual, display([0.5, 0.5, 0.5]));
      }
    }
  });

  test('exposure is in stops, and highlights follow the tone curve', async () => {
    const panorama = paintPanorama(8, 4, () => [0, 0, 0]);
    const emissive: Vec3 = [0.9, 0.4, 0.05];
    for (const exposure of [-3, 0, 1, 4]) {
      const actual = await middle({ ...square(), material: { emissive } }, { panorama, exposure });
      expectColor(actual, display(vec3.scale(emissive, 2 ** exposure)));
    }
  });

  test('stored normals shade as the facet does, under a mirror, an uneven scale or a tiny one, and from behind', async () => {
    const tilt = mat4.compose([0, 0, 0], quat.fromAxisAngle(vec3.normalize([1, 2, 0]), 0.6), [1, 1, 1]);
    for (const size of [
      [1, 1, 1],
      [-1, 3, 0.5],
      [1, 1, -2],
      [-1, 1, -1],
    ] as const) {
      const worldFromModel = mat4.multiply(mat4.compose([0, 0, 0], quat.IDENTITY, size), tilt);
      expectColor(await middle(withNormal([0, 0, 1]), { worldFromModel }), await middle(square(), { worldFromModel }));
    }
    const huge = { ...withNormal([0.6, 0, 0.8]), positions: square(2e14).positions };
    const worldFromModel = mat4.compose([0, 0, 0], quat.IDENTITY, [1e-14, 1e-14, 1e-14]);
    expectColor(await middle(huge, { worldFromModel }), await middle(withNormal([0.6, 0, 0.8])));
  });

  test('normals that are zero or not numbers give way to the facet', async () => {
    for (const value of [0, NaN]) expectColor(await middle(withNormal([value, value, value])), await middle(square()));
  });

  test('a point with a normal is lit like a surface', async () => {
    const point = { ...shape('points', [[0, 0, 0]]), normals: new Float32Array([0.6, 0, 0.8]) };
    expectColor(await middle(point), await middle(withNormal([0.6, 0, 0.8])));
  });

  test('each texture acts as the factor that it stands for', async () => {
    const bytes = [64, 102, 204];
    const image = pngOf(1, 1, () => bytes);
    const [r, g, b] = bytes.map(lightOfByte);
    const use = textureUse(0);
    const pairs: [Partial<Material>, Partial<Material>][] = [
      [{ emissive: [1, 1, 0.5], emissiveTexture: use }, { emissive: [r, g, b / 2] }],
      // One image serves as colour, in sRGB, and as data, which is linear.
      [
        { baseColor: [1, 1, 1, 1], baseColorTexture: use, metallic: 1, roughness: 1, metallicRoughnessTexture: use },
        { baseColor: [r, g, b, 1], metallic: 0.8, roughness: 0.4 },
      ],
    ];
    for (const [textured, plain] of pairs) {
      expectColor(
        await middle({ ...square(), material: textured }, {}, [image]),
        await middle({ ...square(), material: plain }),
      );
    }
    const occluded = { ...square(), material: { occlusionTexture: use, occlusionStrength: 2 / 3 } };
    expectColor(await middle(occluded, {}, [image]), await middle(square(), { exposure: -1 }));
  });

  test('a normal map leans right with red and up with green, however the texture lies', async () => {
    const image = pngOf(1, 1, () => [204, 166, 230]);
    const [x, y, z] = [204, 166, 230].map((byte) => byte / 127.5 - 1);
    const cases: [Parameters<typeof textureUse>[1], number, Vec3][] = [
      [{}, 1, [x, y, z]],
      [{}, 0.5, [x / 2, y / 2, z]],
      [{ transform: [-1, 0, 0, 1, 1, 0] }, 1, [-x, y, z]],
      [{ transform: [0, 1, -1, 0, 1, 0] }, 1, [-y, x, z]],
    ];
    const behind = { camera: { ...FRONT_CAMERA, worldFromView: lookAt([0, 0, -4], [0, 0, 0], [0, 1, 0]) } };
    for (const [use, normalScale, normal] of cases) {
      const mapped = { ...withNormal([0, 0, 1]), material: { normalTexture: textureUse(0, use), normalScale } };
      for (const shot of [{}, behind])
        expectColor(await middle(mapped, shot, [image]), await middle(withNormal(normal), shot));
    }
  });

  const ORTHOGRAPHIC = { ...FRONT_CAMERA, fx: 8, fy: 8, orthographic: { far: 9 } };
  const DARK = paintPanorama(8, 4, () => [0, 0, 0]);

  test.each([FRONT_CAMERA, ORTHOGRAPHIC])('a sun, a point and a spot follow the BRDF (%#)', async (camera) => {
    const base = { position: [0, 0, 0], direction: [0, 0, -1], coneDegrees: 80, coneSoftness: 0.5 };
    const lights = [
      { ...base, kind: 'sun', direction: vec3.normalize([1, 0, -2]), color: [1, 0.5, 0], intensity: 0.8 },
      { ...base, kind: 'point', position: [1, 1, 1.5], color: [0, 1, 0.3], intensity: 2 },
      { ...base, kind: 'spot', position: [-0.5, -0.5, 2], color: [0.2, 0, 1], intensity: 6 },
      { ...base, kind: 'point', position: [0, 0, -1], color: [1, 1, 1], intensity: 9 },
    ];
    const material = { baseColor: [0.8, 0.6, 0.7, 1], metallic: 0.3, roughness: 0.45 };
    const picture = await stage.show(modelOf([{ ...square(), material }]), { camera, lights, panorama: DARK });
    for (let i = 0; i < 64; i++) {
      const [x, y] = [4 * (i % 8) + 1, 4 * (i >> 3) + 2];
      const { origin, direction } = rayThrough(camera, x + 0.5, y + 0.5);
      const [at, toEye] = [vec3.add(origin, vec3.scale(direction, 4)), vec3.normalize(vec3.scale(direction, -1))];
      const parts = lights.map(({ kind, position, direction: shines, color, intensity }) => {
        const offset = kind === 'sun' ? vec3.scale(shines, -1) : vec3.subtract(position, at);
        const toLight = vec3.normalize(offset);
        const [inner, outer] = [20, 40].map((degrees) => Math.cos((degrees * Math.PI) / 180));
        const cone = kind === 'spot' ? Math.max(0, Math.min(1, (toLight[2] - outer) / (inner - outer))) ** 2 : 1;
        const shares = brdf([0.8, 0.6, 0.7], 0.3, 0.45, [0, 0, 1], toEye, toLight);
        return shares.map((share, c) => (share * color[c] * intensity * cone) / vec3.dot(offset, offset));
      });
      expectColor(picture.color(x, y), display(parts.reduce(vec3.add)), 1.5);
    }
  });

  test('an environment is turned and dimmed alike as light and as backdrop', async () => {
    const environment = { panorama: SKY, rotationDegrees: 90, intensity: 0.7, backdrop: true };
    // A quarter turn anticlockwise, seen from above, takes +Z to +X.
    const turned = ([x, y, z]: Vec3) => vec3.scale(sky([-z, y, x]), 0.7);
    const shown = modelOf([{ ...square(1), material: { metallic: 0.5, roughness: 0.3 } }]);
    const picture = await stage.show(shown, { environment });
    expectColor(
      picture.color(16, 16),
      (await stage.show(shown, { panorama: paintPanorama(128, 64, turned) })).color(16, 16),
    );
    const alone = await stage.draw([], { environment });
    for (const [each, x, y] of [
      [picture, 1, 2],
      [picture, 29, 20],
      [alone, 16, 16],
    ]) {
      const direction = vec3.normalize(rayThrough(FRONT_CAMERA, x + 0.5, y + 0.5).direction);
      expectColor(each.color(x, y), display(turned(direction)));
      expect(each.depth(x, y)).toBe(0);
    }
  });

  test('an override looks like the material that it describes, and leaves the next object alone', async () => {
    const override = {
      baseColor: [0.2, 0.7, 0.4],
      metallic: 0.6,
      roughness: 0.2,
      emissive: [0.1, 0, 0],
      emissiveStrength: 2,
      clearcoat: 1,
      ior: 2,
    };
    const material = { ...override, baseColor: [0.2, 0.7, 0.4, 1], emissive: [0.2, 0, 0] };
    const plain = await middle(square());
    expectColor(await middle(square(), { material: override }), await middle({ ...square(), material }), 0);
    expect(await middle(square(), { material: override })).not.toEqual(plain);
    const faded = await middle(square(), { material: { opacity: 0.25 }, background: [1, 0, 0] });
    expectColor(faded, vec3.add(vec3.scale(plain, 0.25), [0.75 * 255, 0, 0]));
    expectColor(await middle(square()), plain, 0);
  });

  test('smooth glass passes what Fresnel and its colour leave, and metal nothing', async () => {
    const passed = (material) => {
      const glass = { baseColor: [1, 1, 1, 1], transmission: 1, roughness: 0, ...material };
      return middle({ ...square(), material: glass }, { panorama: DARK, background: [1, 1, 1] });
    };
    expectColor(await passed({}), Array(3).fill(255 * 0.96), 2);
    expectColor(await passed({ ior: 3, baseColor: [0.5, 0.5, 0.5, 1] }), Array(3).fill(255 * 0.5 * 0.75), 2);
    expectColor(await passed({ metallic: 1 }), [0, 0, 0]);
  });

  test('in the studio, no side of clay is black or burnt out', async () => {
    for (const normal of NORMALS) {
      const [, green] = await middle(square(), { ...facing(normal, normal), panorama: undefined });
      expect(green).toBeGreaterThan(80);
      expect(green).toBeLessThan(235);
    }
  });
});
