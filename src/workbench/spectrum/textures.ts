import type { TextureHandle } from '../../engine/gpu/handle.ts';
import { decodeImage } from '../../engine/raster/image-texture.ts';
import { uploadPicture } from '../../engine/spectrum/picture-texture.ts';
import type { EncodedImage } from '../../geometry/looks/material.ts';
import type { Engine } from '../../runtime/engine.ts';
import { withName } from '../../runtime/jobs.ts';
import { nodeById } from '../../scene/edits.ts';
import { stemOf } from '../../scene/title.ts';
import type { Workbench } from '../workbench.ts';
import type { TextureRef } from './store.ts';

export async function textureImage(workbench: Workbench, { node, index }: TextureRef): Promise<EncodedImage> {
  const { name, asset } = nodeById(workbench.scene, node);
  const { images } = await workbench.runtime.models.outline(asset);
  if (Number.isInteger(index) && images[index]) return images[index];
  const has = images.length > 0 ? `textures 0 to ${images.length - 1}` : 'no textures';
  throw new RangeError(`${name}: it has ${has}, and no texture ${index}.`);
}

/** Nothing, if it cannot be decoded. */
export async function textureThumbnail(
  workbench: Workbench,
  texture: TextureRef,
  maxSide: number,
): Promise<ImageBitmap | undefined> {
  return decodeImage(await textureImage(workbench, texture), maxSide, []);
}

/** Lends `work` a texture's stored values at their full size. A failure names the texture. */
export async function withTexture<Result>(
  workbench: Workbench,
  { gpu }: Engine,
  texture: TextureRef,
  work: (picture: TextureHandle) => Promise<Result>,
): Promise<Result> {
  const image = await textureImage(workbench, texture);
  const bitmap = await decodeImage(image, Infinity, []);
  let picture: TextureHandle | undefined;
  try {
    if (!bitmap) throw new Error('it could not be decoded.');
    picture = uploadPicture(gpu, bitmap);
    return await work(picture);
  } catch (error) {
    throw withName(image.name, error);
  } finally {
    picture?.release();
    bitmap?.close();
  }
}

/** A texture's own bytes: as they came, or as a filter left them. */
export async function exportTexture(workbench: Workbench, texture: TextureRef): Promise<File> {
  const { name, mimeType, bytes, replacementPath } = await textureImage(workbench, texture);
  const ending = mimeType.replace('image/', '').replace('jpeg', 'jpg');
  return new File([bytes], `${stemOf(name)}${replacementPath ? ' filtered' : ''}.${ending}`, { type: mimeType });
}
