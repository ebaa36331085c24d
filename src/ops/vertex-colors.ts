import { hasDefaultColor, type EncodedImage, type TextureUse } from '../geometry/looks/material.ts';
import { texelAlong, uvAt } from '../geometry/looks/texture-lookup.ts';
import type { Primitive } from '../geometry/meshes/mesh.ts';
import type { Model } from '../geometry/models/model.ts';
import { linearFromSrgb, srgbFromLinear } from '../geometry/pictures/srgb.ts';

const LINEAR_FROM_BYTE = Float32Array.from({ length: 256 }, (_, byte) => linearFromSrgb(byte / 255));

export const CAN_DRAW_IMAGES = 'createImageBitmap' in globalThis;

/** Nothing outside a browser, or for a picture that it cannot decode, which the object's warnings have named already. */
export async function drawImage({
  bytes,
  mimeType,
}: EncodedImage): Promise<OffscreenCanvasRenderingContext2D | undefined> {
  if (!CAN_DRAW_IMAGES) return undefined;
  const blob = new Blob([bytes], { type: mimeType });
  const bitmap = await createImageBitmap(blob, { colorSpaceConversion: 'none' }).catch(() => undefined);
  if (!bitmap) return undefined;
  const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d', { willReadFrequently: true })!;
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return context;
}

/** Where a vertex's nearest texel starts. */
function texelAt(primitive: Primitive, vertex: number, use: TextureUse, { width, height }: ImageData): number {
  const [u, v] = uvAt(primitive, vertex, use);
  const column = texelAlong(u, use.wrap[0], width);
  return 4 * (column + width * texelAlong(v, use.wrap[1], height));
}

function colorsOf(model: Model, primitive: Primitive, picture?: ImageData): Uint8ClampedArray {
  const { baseColor, baseColorTexture } = model.materials[primitive.material];
  const colors = new Uint8ClampedArray((4 * primitive.positions.length) / 3).fill(255);
  for (let at = 0; at < colors.length; at += 4) {
    const texel = picture ? texelAt(primitive, at / 4, baseColorTexture!, picture) : 0;
    for (let channel = 0; channel < 3; channel++) {
      const own = LINEAR_FROM_BYTE[primitive.colors?.[at + channel] ?? 255];
      const mapped = LINEAR_FROM_BYTE[picture?.data[texel + channel] ?? 255];
      colors[at + channel] = 255 * srgbFromLinear(baseColor[channel] * own * mapped);
    }
  }
  return colors;
}

export interface VertexColors {
  /** Opaque sRGB, in the order of `mergeTriangles`. */
  readonly colors: Uint8Array<ArrayBuffer>;
  /** The same without the textures, if there are any. */
  readonly untextured?: Uint8Array<ArrayBuffer>;
}

/** The base colour at each vertex of a model's triangles. Nothing, if it has no colour of its own. */
export async function vertexColors(
  model: Model,
  wanted: Primitive['kind'] = 'triangles',
): Promise<VertexColors | undefined> {
  const placed = model.placements.map((each) => model.primitives[each.primitive]).filter(({ kind }) => kind === wanted);
  const imageOf = ({ material }: Primitive): number => model.materials[material].baseColorTexture?.image ?? -1;
  if (placed.every(({ colors, material }) => !colors && hasDefaultColor(model.materials[material]))) return undefined;
  const textured = new Map<Primitive, Uint8ClampedArray>();
  // One picture at a time, since each may take hundreds of megabytes.
  for (const image of new Set(placed.map(imageOf))) {
    const drawn = image < 0 ? undefined : await drawImage(model.images[image]);
    const picture = drawn?.getImageData(0, 0, drawn.canvas.width, drawn.canvas.height);
    for (const primitive of new Set(placed))
      if (picture && imageOf(primitive) === image) textured.set(primitive, colorsOf(model, primitive, picture));
  }
  const join = (paint: (primitive: Primitive) => Uint8ClampedArray): Uint8Array<ArrayBuffer> => {
    const all = new Uint8Array(placed.reduce((sum, { positions }) => sum + (4 * positions.length) / 3, 0));
    let at = 0;
    for (const primitive of placed) {
      all.set(paint(primitive), at);
      at += (4 * primitive.positions.length) / 3;
    }
    return all;
  };
  return {
    colors: join((primitive) => textured.get(primitive) ?? colorsOf(model, primitive)),
    untextured: textured.size > 0 ? join((primitive) => colorsOf(model, primitive)) : undefined,
  };
}
