import type { EncodedImage } from '../../geometry/looks/material.ts';
import type { RasterImage } from '../../geometry/pictures/raster-image.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import type { HandleGroup } from '../gpu/handle-group.ts';

export type ImageFormat = 'rgba8unorm' | 'rgba8unorm-srgb';

/** Texels are data: glTF says to ignore colour profiles, and a colour under zero alpha may still be shown. */
const AS_STORED: ImageBitmapOptions = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' };

const knownPixels = new WeakMap<EncodedImage['bytes'], ImageData>();

/** Spares the next upload of a picture that was just encoded from decoding it again. */
export function markAsEncodedFrom({ bytes }: EncodedImage, { width, height, pixels }: RasterImage): void {
  knownPixels.set(bytes, new ImageData(new Uint8ClampedArray(pixels.buffer as ArrayBuffer), width, height));
}

/** The picture, no larger than `maxSide`, or nothing if the browser cannot read it. Either mishap adds a warning. */
export async function decodeImage(
  { name, mimeType, bytes }: EncodedImage,
  maxSide: number,
  warnings: string[],
): Promise<ImageBitmap | undefined> {
  let whole: ImageBitmap | undefined;
  try {
    const source = knownPixels.get(bytes) ?? new Blob([bytes], { type: mimeType });
    knownPixels.delete(bytes);
    whole = await createImageBitmap(source, AS_STORED);
    const { width, height } = whole;
    const shrink = maxSide / Math.max(width, height);
    if (shrink >= 1) return whole;
    const [resizeWidth, resizeHeight] = [width, height].map((side) => Math.max(1, Math.round(side * shrink)));
    const smaller = await createImageBitmap(whole, { ...AS_STORED, resizeWidth, resizeHeight, resizeQuality: 'high' });
    whole.close();
    warnings.push(
      `The texture "${name}" is ${width} x ${height} pixels, more than this GPU takes, and is shown at ${resizeWidth} x ${resizeHeight}.`,
    );
    return smaller;
  } catch {
    whole?.close();
    warnings.push(`The texture "${name}" (${mimeType || 'unknown type'}) could not be decoded, and is left out.`);
    return undefined;
  }
}

/** A texture of the picture, with all its mip levels. */
export async function uploadImage(
  gpu: Gpu,
  handles: HandleGroup,
  label: string,
  source: ImageBitmap,
  format: ImageFormat,
): Promise<TextureHandle> {
  const { width, height } = source;
  const { TEXTURE_BINDING, RENDER_ATTACHMENT, COPY_DST } = GPUTextureUsage;
  const usage = TEXTURE_BINDING | RENDER_ATTACHMENT | COPY_DST;
  const mipLevelCount = 32 - Math.clz32(Math.max(width, height));
  const texture = handles.add(
    gpu.memory.createTexture({ label, owner: 'textures', width, height, format, usage, mipLevelCount }),
  );
  gpu.device.queue.copyExternalImageToTexture({ source }, { texture: texture.raw }, [width, height]);
  await fillMipLevels(gpu, texture);
  return texture;
}

async function fillMipLevels(gpu: Gpu, texture: TextureHandle): Promise<void> {
  const kernel = await gpu.kernels.render({
    name: 'raster/mipmap',
    vertex: { entryPoint: 'vertexMain' },
    fragment: { entryPoint: 'fragmentMain', targets: [{ format: texture.raw.format }] },
  });
  const bilinear = gpu.device.createSampler({ minFilter: 'linear', magFilter: 'linear' });
  gpu.submit('mipmaps', (recorder) => {
    const raw = recorder.use(texture);
    const levelView = (baseMipLevel: number): GPUTextureView => raw.createView({ baseMipLevel, mipLevelCount: 1 });
    for (let level = 1; level < raw.mipLevelCount; level++) {
      const bindings = recorder.bindGroup(kernel, 0, { larger: levelView(level - 1), bilinear });
      const target = { view: levelView(level), loadOp: 'clear', storeOp: 'store' } as const;
      recorder.renderPass({ colorAttachments: [target] }, (pass) => {
        pass.setPipeline(kernel.pipeline);
        pass.setBindGroup(0, bindings);
        pass.draw(3);
      });
    }
  });
}
