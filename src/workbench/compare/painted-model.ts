import { LEFT_OUT_COLOR } from '../../geometry/compare/deviation-colors.ts';
import { DEFAULT_MATERIAL, type EncodedImage, type TextureUse } from '../../geometry/looks/material.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import { clamp } from '../../geometry/maths/clamp.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { EMPTY_MODEL, type Model } from '../../geometry/models/model.ts';
import type { MeasuredSurface } from './measure-surface.ts';

export interface ColorScale {
  /** The colours run from minus this to plus this. */
  readonly scale: number;
  readonly colorOf: (distance: number) => Vec3;
  /** What is farther than this is grey. */
  readonly maxDistance?: number;
}

const TEXELS = 1024;
const RAMP_USE: TextureUse = { image: 0, uvSet: 0, wrap: ['clamp-to-edge', 'clamp-to-edge'], filter: 'nearest' };

/** Two rows of RGBA bytes: the scale's colours, and grey. */
function rampOf({ scale, colorOf }: ColorScale): Uint8ClampedArray<ArrayBuffer> {
  const ramp = new Uint8ClampedArray(4 * 2 * TEXELS);
  for (let texel = 0; texel < 2 * TEXELS; texel++) {
    const color = texel < TEXELS ? colorOf(scale * ((2 * texel + 1) / TEXELS - 1)) : LEFT_OUT_COLOR;
    ramp.set([...color.map((part) => 255 * part), 255], 4 * texel);
  }
  return ramp;
}

async function imageOf(ramp: Uint8ClampedArray<ArrayBuffer>): Promise<EncodedImage> {
  // Many rows of each, so that the smaller levels of the texture do not mix the two.
  const rows = 64;
  const canvas = new OffscreenCanvas(TEXELS, 2 * rows);
  const context = canvas.getContext('2d', { willReadFrequently: true })!;
  const image = new ImageData(ramp, TEXELS, 2);
  for (let y = 0; y < 2 * rows; y++)
    context.putImageData(image, 0, y - Number(y >= rows), 0, Number(y >= rows), TEXELS, 1);
  const png = await canvas.convertToBlob();
  return { name: 'deviation ramp', mimeType: png.type, bytes: new Uint8Array(await png.arrayBuffer()) };
}

/** A surface in the colours of its distances. A mesh takes them from a texture, since colours blended between vertices would skip the ones in between. */
export async function paintedModel(
  measured: Pick<MeasuredSurface, 'positions' | 'indices' | 'origin' | 'distances'>,
  colors: ColorScale,
): Promise<Model> {
  const { positions, indices, origin, distances } = measured;
  const { scale, maxDistance = Infinity } = colors;
  const ramp = rampOf(colors);
  const shape = { positions, indices, material: 0, bounds: bounds.ofPositions(positions) };
  const material = { ...DEFAULT_MATERIAL, baseColor: [1, 1, 1, 1] as const, roughness: 1, doubleSided: true };
  const model = {
    ...EMPTY_MODEL,
    placements: [{ part: 0, primitive: 0, modelFromPrimitive: mat4.translation(origin) }],
  };
  const alongRamp = (distance: number): number => 0.5 + distance / (2 * scale);

  if (indices.length > 0) {
    const uvs = new Float32Array(2 * distances.length);
    for (let i = 0; i < distances.length; i++) {
      uvs[2 * i] = alongRamp(distances[i]);
      uvs[2 * i + 1] = Math.abs(distances[i]) > maxDistance ? 0.75 : 0.25;
    }
    const primitives = [{ ...shape, kind: 'triangles' as const, uvs: [uvs] }];
    return {
      ...model,
      primitives,
      materials: [{ ...material, baseColorTexture: RAMP_USE }],
      images: [await imageOf(ramp)],
    };
  }
  const [texels, words] = [new Uint32Array(ramp.buffer), new Uint32Array(distances.length)];
  for (let i = 0; i < distances.length; i++) {
    const texel = clamp(Math.floor(TEXELS * alongRamp(distances[i])), 0, TEXELS - 1);
    words[i] = texels[Math.abs(distances[i]) > maxDistance ? TEXELS : texel];
  }
  return {
    ...model,
    primitives: [{ ...shape, kind: 'points', colors: new Uint8Array(words.buffer) }],
    materials: [material],
  };
}
