import type { Mat4 } from '../../geometry/maths/mat4.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { TextureHandle } from '../gpu/handle.ts';

/** The view of 90 degrees that a 360-degree picture gives in one direction. It closes `whole`. */
export async function faceOf(gpu: Gpu, whole: ImageBitmap, panoramaFromView: Mat4): Promise<ImageBitmap> {
  const kernel = await gpu.kernels.compute({ name: 'fit/panorama' });
  const width = Math.min(whole.width, gpu.device.limits.maxTextureDimension2D);
  const [height, side] = [Math.ceil(width / 2), Math.ceil(width / 4)];
  const resizing = { resizeWidth: width, resizeHeight: height, resizeQuality: 'high' } as const;
  const source = await createImageBitmap(whole, resizing).finally(() => whole.close());
  const { TEXTURE_BINDING, STORAGE_BINDING, RENDER_ATTACHMENT, COPY_DST, COPY_SRC } = GPUTextureUsage;
  const handles = new HandleGroup();
  const create = (size: { width: number; height: number }, usage: number): TextureHandle =>
    handles.add(gpu.memory.createTexture({ label: 'panorama', owner: 'photos', format: 'rgba8unorm', ...size, usage }));
  try {
    const panorama = create({ width, height }, TEXTURE_BINDING | RENDER_ATTACHMENT | COPY_DST);
    const face = create({ width: side, height: side }, STORAGE_BINDING | COPY_SRC);
    gpu.device.queue.copyExternalImageToTexture({ source }, { texture: panorama.raw }, [width, height]);
    const bilinear = gpu.device.createSampler({ minFilter: 'linear', magFilter: 'linear', addressModeU: 'repeat' });
    const pixels = await gpu.submit('cut a panorama', (recorder) => {
      const workgroups = Math.ceil(side / 8);
      recorder.dispatch(kernel, { panorama, bilinear, panoramaFromView, face }, [workgroups, workgroups]);
      return recorder.readTexture(face);
    });
    return await createImageBitmap(new ImageData(new Uint8ClampedArray(pixels), side), {
      premultiplyAlpha: 'premultiply',
    });
  } finally {
    source.close();
    handles.release();
  }
}
