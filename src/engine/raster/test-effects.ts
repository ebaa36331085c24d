/** For the tests of both renderers: glTF's BRDF with its extensions, worked out on the CPU, and materials that use them. */
import { lookAt, type Camera } from '../../geometry/cameras/camera.ts';
import { DEFAULT_MATERIAL, type EncodedImage, type Iridescence, type Material } from '../../geometry/looks/material.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { lightOfByte, pngOf, textureUse } from './test-scene.ts';

const mix = (from: number, to: number, share: number): number => from + (to - from) * share;
const schlick = (headOn: number, cosine: number): number => mix(headOn, 1, (1 - cosine) ** 5);

/** The CIE 1931 observer, by the fit of Wyman, Sloan and Shirley (2013). The shaders use another, in Fourier space. */
function observer(nm: number): Vec3 {
  const hump = (mean: number, below: number, above: number): number =>
    Math.exp(-0.5 * ((nm - mean) / (nm < mean ? below : above)) ** 2);
  return [
    1.056 * hump(599.8, 37.9, 31) + 0.362 * hump(442, 16, 26.7) - 0.065 * hump(501.1, 20.4, 26.2),
    0.821 * hump(568.8, 46.9, 40.5) + 0.286 * hump(530.9, 16.3, 31.1),
    1.217 * hump(437, 11.8, 36) + 0.681 * hump(459, 26, 13.8),
  ];
}
const RGB_ROWS: Vec3[] = [
  [3.2406, -1.5372, -0.4986],
  [-0.9689, 1.8758, 0.0415],
  [0.0557, -0.204, 1.057],
];
const WAVELENGTHS = Array.from({ length: 40 }, (_, i) => 385 + 10 * i);
const SEEN = WAVELENGTHS.map(observer);
const LUMINANCE = SEEN.reduce((sum, [, y]) => sum + y, 0);

/** Airy's formula, wavelength by wavelength. As in glTF, the part that does not vary with it counts as white. */
function filmReflectance({ ior, thickestNm }: Iridescence, headOn: number, cosine: number, channel: number): number {
  const within = Math.sqrt(1 - (1 - cosine ** 2) / ior ** 2);
  const base = (1 + Math.sqrt(headOn)) / (1 - Math.sqrt(headOn));
  const amplitude = (from: number, to: number, at: number): number =>
    Math.sign(from - to) * Math.sqrt(schlick(((from - to) / (from + to)) ** 2, at));
  const [top, bottom] = [amplitude(1, ior, cosine), amplitude(ior, base, within)];
  const mean = (top ** 2 + bottom ** 2 - 2 * (top * bottom) ** 2) / (1 - (top * bottom) ** 2);
  return WAVELENGTHS.reduce((sum, nm, i) => {
    const beat = 2 * top * bottom * Math.cos((4 * Math.PI * ior * thickestNm * within) / nm);
    const reflected = (top ** 2 + bottom ** 2 + beat) / (1 + (top * bottom) ** 2 + beat);
    return sum + ((reflected - mean) * vec3.dot(RGB_ROWS[channel], SEEN[i])) / LUMINANCE;
  }, mean);
}

function sheenLobe(roughness: number, toEye: Vec3, toLight: Vec3): number {
  const alpha = roughness ** 2;
  const [a, b, c, d, e] = [21.5473, 3.82987, 0.19823, -1.9776, -4.32054].map((rough, i) =>
    mix(rough, [25.3245, 3.32435, 0.16801, -1.27393, -4.85967][i], (1 - alpha) ** 2),
  );
  const fit = (x: number): number => a / (1 + b * x ** c) + d * x + e;
  const lambda = (x: number): number => Math.exp(x < 0.5 ? fit(x) : 2 * fit(0.5) - fit(1 - x));
  const sine = Math.sin(Math.acos(vec3.normalize(vec3.add(toEye, toLight))[2]));
  const distribution = ((2 + 1 / alpha) * sine ** (1 / alpha)) / (2 * Math.PI);
  return distribution / ((1 + lambda(toEye[2]) + lambda(toLight[2])) * 4 * toEye[2] * toLight[2]);
}

/** The integral over the upper half of the sphere, by a spiral of directions. */
export function overSky(value: (direction: Vec3) => Vec3, steps = 4000): Vec3 {
  const spiral = Array.from({ length: steps }, (_, i): Vec3 => {
    const z = (i + 0.5) / steps;
    return [Math.sqrt(1 - z * z) * Math.cos(2.399963 * i), Math.sqrt(1 - z * z) * Math.sin(2.399963 * i), z];
  });
  return vec3.scale(spiral.map(value).reduce(vec3.add), (2 * Math.PI) / steps);
}

/** The BRDF times the light's cosine, of a surface that faces +z, with u along +x and its texture upright. */
export function reflectionOf(given: Partial<Material>, toEye: Vec3): (toLight: Vec3) => Vec3 {
  const { baseColor, metallic, roughness, sheen, iridescence, ...rest } = { ...DEFAULT_MATERIAL, ...given };
  const { specular = 1, specularColor = [1, 1, 1], anisotropy = { strength: 0, radians: 0 } } = rest;
  const [along, across] = [mix(roughness ** 2, 1, anisotropy.strength ** 2), roughness ** 2];
  /** The square of a direction's slope, and the share of that which lies along the grain. */
  const polar = ([x, y, z]: Vec3): number[] => [1 / z ** 2 - 1, Math.cos(Math.atan2(y, x) - anisotropy.radians) ** 2];
  const lambda = (direction: Vec3): number => {
    const [slope2, share] = polar(direction);
    return (Math.sqrt(1 + slope2 * mix(across ** 2, along ** 2, share)) - 1) / 2;
  };
  const fibres = (toLight: Vec3): Vec3 =>
    vec3.scale(sheen?.color ?? [0, 0, 0], sheen ? sheenLobe(sheen.roughness, toEye, toLight) * toLight[2] : 0);
  const underFibres = 1 - Math.max(...overSky(fibres));
  return (toLight) => {
    const half = vec3.normalize(vec3.add(toEye, toLight));
    const [slope2, share] = polar(half);
    const spread = 1 + slope2 * mix(across ** -2, along ** -2, share);
    const distribution = 1 / (Math.PI * along * across * half[2] ** 4 * spread ** 2);
    const lobe = distribution / ((1 + lambda(toEye) + lambda(toLight)) * 4 * toEye[2]);
    const cosine = vec3.dot(toEye, half);
    const fresnel = (weight: number, headOn: number, channel: number): number =>
      mix(
        weight * schlick(headOn, cosine),
        iridescence ? Math.max(0, filmReflectance(iridescence, weight * headOn, cosine, channel)) : 0,
        iridescence?.strength ?? 0,
      );
    const dielectric = specularColor.map((tint, channel) => fresnel(specular, 0.04 * tint, channel));
    const beneath = dielectric.map((reflected, channel) => {
      const diffused = ((1 - Math.max(...dielectric)) * baseColor[channel] * toLight[2]) / Math.PI;
      return mix(diffused + reflected * lobe, fresnel(1, baseColor[channel], channel) * lobe, metallic);
    });
    return vec3.add(fibres(toLight), vec3.scale(vec3.at(beneath, 0), underFibres));
  };
}

const DARK = { baseColor: [0.1, 0.05, 0.02, 1], roughness: 0.45 } as const;
const METAL = { baseColor: [0.7, 0.5, 0.3, 1], metallic: 1, roughness: 0.4 } as const;
const FILM = { strength: 1, ior: 1.9, thinnestNm: 100, thickestNm: 260 };

export const WITH_EFFECTS: Record<string, Partial<Material>> = {
  'specular colour': { ...DARK, specular: 0.6, specularColor: [6, 0.5, 2] },
  'smooth sheen': { ...DARK, sheen: { color: [0.2, 0.4, 1], roughness: 0.4 } },
  'rough sheen': { ...DARK, sheen: { color: [1, 0.6, 0.1], roughness: 0.9 } },
  'a film on plastic': { ...DARK, iridescence: FILM },
  'a film on metal': { ...METAL, iridescence: { ...FILM, strength: 0.8, ior: 1.4, thickestNm: 380 } },
  'brushed metal': { ...METAL, roughness: 0.25, anisotropy: { strength: 0.4, radians: 0.6 } },
};

/** Pairs of directions, to the eye and to a light: near the mirror's, off it on either side, and back along the view. */
export const DIRECTIONS = [
  [0.1, 0, 1, 0, 0.1, 1],
  [0.3, 0.2, 1, 0.3, 0.3, 1],
  [-0.2, 0.3, 1, -0.3, 0.3, 1],
  [1, 0.3, 1, -1, -0.1, 0.8],
  [1, 0.2, 0.5, 1, -0.4, 0.6],
].map((values) => [0, 1].map((i) => vec3.normalize(vec3.at(values, i))));

/** Parallel rays from that direction, which see only the middle of a square at the origin. */
export const cameraFrom = (toEye: Vec3): Camera => ({
  worldFromView: lookAt(vec3.scale(toEye, 4), [0, 0, 0], [0, 1, 0]),
  width: 4,
  height: 4,
  fx: 16,
  fy: 16,
  near: 0.1,
  orthographic: { far: 9 },
});

const TEXEL = [204, 230, 153, 179];
export const ONE_TEXEL: EncodedImage = pngOf(1, 1, () => TEXEL);
const [RED, GREEN, BLUE, ALPHA] = TEXEL.map((byte) => byte / 255);
const COLOR = vec3.at(TEXEL.map(lightOfByte), 0);
const USE = textureUse(0);

/** Materials whose textures are `ONE_TEXEL`, each with the one of factors alone that looks the same. */
export const WITH_EFFECT_TEXTURES: [name: string, textured: Partial<Material>, plain: Partial<Material>][] = [
  [
    'specular colour and sheen',
    {
      ...DARK,
      specularTexture: USE,
      specularColor: [9, 9, 9],
      specularColorTexture: USE,
      sheen: { color: [1, 1, 1], roughness: 1 },
      sheenColorTexture: USE,
      sheenRoughnessTexture: USE,
    },
    { ...DARK, specular: ALPHA, specularColor: vec3.scale(COLOR, 9), sheen: { color: COLOR, roughness: ALPHA } },
  ],
  [
    'iridescence and anisotropy',
    {
      ...METAL,
      iridescence: FILM,
      iridescenceTexture: USE,
      iridescenceThicknessTexture: USE,
      anisotropy: { strength: 0.9, radians: 0.3 },
      anisotropyTexture: USE,
    },
    {
      ...METAL,
      iridescence: { ...FILM, strength: RED, thickestNm: mix(FILM.thinnestNm, FILM.thickestNm, GREEN) },
      anisotropy: { strength: 0.9 * BLUE, radians: 0.3 + Math.atan2(2 * GREEN - 1, 2 * RED - 1) },
    },
  ],
];
