import { DEFAULT_MATERIAL, type Material } from '../../geometry/looks/material.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { readBytes } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';
import { ImageList } from '../mesh/images.ts';
import { placeOnce, type RawPrimitive } from '../mesh/primitive.ts';
import type { Contents, ReadContext } from '../reader.ts';
import { baseName } from '../source.ts';

/** Only decoding it tells a sound picture from a damaged one, and a turned photo's true shape. */
async function aspectOf(blob: Blob): Promise<number> {
  if (typeof createImageBitmap === 'undefined') refuse('it is a picture, which only a browser can open');
  const bitmap = await createImageBitmap(blob).catch(() => refuse('the picture is damaged, or too large to decode'));
  const aspect = bitmap.width / bitmap.height;
  bitmap.close();
  return aspect;
}

/** A picture as an unlit card, one unit tall, that stands on the origin and faces +Z. */
export async function readPicture({ path, blob }: SourceFile, context: ReadContext): Promise<Contents> {
  const [name, list] = [baseName(path), new ImageList(context)];
  const image =
    (await list.add(name, await readBytes(blob))) ?? refuse('save the picture as PNG, JPEG or WebP to open it');
  const x = (await aspectOf(blob)) / 2;
  const card: RawPrimitive = {
    kind: 'triangles',
    positions: Float32Array.of(-x, 0, 0, x, 0, 0, x, 1, 0, -x, 1, 0),
    indices: Uint32Array.of(0, 1, 2, 0, 2, 3),
    uvs: [Float32Array.of(0, 1, 1, 1, 1, 0, 0, 0)],
    material: 0,
  };
  const material: Material = {
    ...DEFAULT_MATERIAL,
    name,
    baseColor: [1, 1, 1, 1],
    unlit: true,
    alphaMode: 'mask',
    baseColorTexture: { image, uvSet: 0, wrap: ['clamp-to-edge', 'clamp-to-edge'], filter: 'linear' },
  };
  return { meshes: placeOnce([card], { materials: [material], images: list.images }, context), upAxis: '+y' };
}
