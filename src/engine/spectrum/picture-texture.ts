import type { RasterImage } from '../../geometry/pictures/raster-image.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import { OWNER } from './spectrum.ts';

/** A picture's stored values, with no mip levels and no change of colour space. */
export function uploadPicture(gpu: Gpu, picture: RasterImage | ImageBitmap): TextureHandle {
  const { width, height } = picture;
  const { TEXTURE_BINDING, RENDER_ATTACHMENT, COPY_DST } = GPUTextureUsage;
  const usage = TEXTURE_BINDING | RENDER_ATTACHMENT | COPY_DST;
  const handle = gpu.memory.createTexture({
    label: 'picture',
    owner: OWNER,
    width,
    height,
    format: 'rgba8unorm',
    usage,
  });
  const [{ queue }, target] = [gpu.device, { texture: handle.raw }];
  if ('pixels' in picture) {
    queue.writeTexture(target, picture.pixels as Uint8Array<ArrayBuffer>, { bytesPerRow: 4 * width }, [width, height]);
  } else queue.copyExternalImageToTexture({ source: picture }, target, [width, height]);
  return handle;
}
