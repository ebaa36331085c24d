import * as bounds from '../../geometry/maths/bounds.ts';
import { DEVIATION_RAMP } from '../../geometry/pictures/heat-ramp.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { DEFAULT_MATERIAL, type EncodedImage, type TextureUse } from '../../geometry/looks/material.ts';
import { EMPTY_MODEL, type Model } from '../../geometry/models/model.ts';
import type { MapOutcome } from '../../ops/health/tasks.ts';

const RAMP_TEXELS = 256;
const RAMP_USE: TextureUse = { image: 0, uvSet: 0, wrap: ['clamp-to-edge', 'clamp-to-edge'], filter: 'linear' };

async function rampImage(): Promise<EncodedImage> {
  const canvas = new OffscreenCanvas(RAMP_TEXELS, 1);
  const context = canvas.getContext('2d', { willReadFrequently: true })!;
  const gradient = context.createLinearGradient(0, 0, RAMP_TEXELS, 0);
  DEVIATION_RAMP.forEach((color, i) =>
    gradient.addColorStop(i / (DEVIATION_RAMP.length - 1), `rgb(${color.map((part) => 255 * part).join(' ')})`),
  );
  context.fillStyle = gradient;
  context.fillRect(0, 0, RAMP_TEXELS, 1);
  const png = await canvas.convertToBlob();
  return { name: 'deviation ramp', mimeType: png.type, bytes: new Uint8Array(await png.arrayBuffer()) };
}

/** The ramp is a texture, since colours blended between vertices would skip the ones in between. */
export async function paintedModel({ mesh, distances, scale, origin }: MapOutcome): Promise<Model> {
  const uvs = new Float32Array(2 * distances.length);
  for (let vertex = 0; vertex < distances.length; vertex++) uvs[2 * vertex] = distances[vertex] / scale;
  return {
    ...EMPTY_MODEL,
    primitives: [{ ...mesh, kind: 'triangles', uvs: [uvs], material: 0, bounds: bounds.ofPositions(mesh.positions) }],
    placements: [{ part: 0, primitive: 0, modelFromPrimitive: mat4.translation(origin) }],
    materials: [{ ...DEFAULT_MATERIAL, baseColor: [1, 1, 1, 1], roughness: 1, baseColorTexture: RAMP_USE }],
    images: [await rampImage()],
  };
}
