import type { Camera } from '../../geometry/cameras/camera.ts';
import { idealCamera, pinholeWithin, type Photo } from '../../geometry/captures/capture.ts';
import { placeInPhoto, type Distortion } from '../../geometry/cameras/distortion.ts';
import type { Size } from '../../geometry/pictures/raster-image.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { HandleGroup } from '../gpu/handle-group.ts';
import type { TextureHandle } from '../gpu/handle.ts';

export interface PhotoLimits {
  readonly maxSide: number;
  readonly maxPixels: number;
}

export interface LoadedPhoto {
  /** A pinhole. */
  readonly camera: Camera;
  readonly photo: TextureHandle;
  readonly isReduced: boolean;
  readonly hasAlpha: boolean;
}

const GRID_CELLS = 96;
const ASPECT_TOLERANCE = 0.02;
const ALPHA_PROBE_PX = 32;
const DECODING: ImageBitmapOptions = { premultiplyAlpha: 'premultiply', colorSpaceConversion: 'none' };

/** Poses are found from the pixels as they are stored, but a browser always turns a JPEG as its Exif segment says. */
export async function withoutExif(blob: Blob): Promise<Blob> {
  const head = new DataView(await blob.slice(0, 1 << 17).arrayBuffer());
  if (head.byteLength < 2 || head.getUint16(0) !== 0xffd8) return blob;
  for (let at = 2; at + 8 <= head.byteLength && head.getUint16(at) >= 0xffe0; at += 2 + head.getUint16(at + 2)) {
    const isExif = head.getUint16(at) === 0xffe1 && head.getUint32(at + 4) === 0x45786966;
    if (isExif) return new Blob([blob.slice(0, at), blob.slice(at + 2 + head.getUint16(at + 2))]);
  }
  return blob;
}

async function decode({ name, blob, lens: { size } }: Photo): Promise<ImageBitmap> {
  let found = '';
  for (const version of new Set([await withoutExif(blob), blob])) {
    const bitmap = await createImageBitmap(version, DECODING).catch(() => {
      throw new Error(`${name}: the photo is damaged, or too large to decode`);
    });
    const { width, height } = bitmap;
    const slack = ASPECT_TOLERANCE + 1 / Math.min(width, height);
    if (!size || Math.abs((width * size.height) / (height * size.width) - 1) <= slack) return bitmap;
    found ||= `${width} x ${height} pixels, but its camera has the shape of ${size.width} x ${size.height}`;
    bitmap.close();
  }
  throw new Error(`${name}: the photo is ${found}. Give the photos that the poses were found from`);
}

function hasAlpha(bitmap: ImageBitmap): boolean {
  const context = new OffscreenCanvas(ALPHA_PROBE_PX, ALPHA_PROBE_PX).getContext('2d', { willReadFrequently: true })!;
  context.drawImage(bitmap, 0, 0, ALPHA_PROBE_PX, ALPHA_PROBE_PX);
  return context.getImageData(0, 0, ALPHA_PROBE_PX, ALPHA_PROBE_PX).data.some((value, i) => i % 4 === 3 && value < 250);
}

function createPhoto(gpu: Gpu, { width, height }: Size): TextureHandle {
  const { TEXTURE_BINDING, STORAGE_BINDING, RENDER_ATTACHMENT, COPY_DST, COPY_SRC } = GPUTextureUsage;
  const usage = TEXTURE_BINDING | STORAGE_BINDING | RENDER_ATTACHMENT | COPY_DST | COPY_SRC;
  return gpu.memory.createTexture({ label: 'photo', owner: 'photos', width, height, format: 'rgba8unorm', usage });
}

async function undistort(
  gpu: Gpu,
  original: TextureHandle,
  undistorted: TextureHandle,
  ideal: Camera,
  distortion: Distortion,
): Promise<Camera> {
  const kernel = await gpu.kernels.compute({ name: 'fit/undistort', constants: { GRID_CELLS: `${GRID_CELLS}u` } });
  const camera = pinholeWithin(ideal, distortion);
  const corners = GRID_CELLS + 1;
  const places = new Float32Array(2 * corners ** 2);
  for (let i = 0; i < corners ** 2; i++) {
    const [u, v] = [(i % corners) / GRID_CELLS, Math.floor(i / corners) / GRID_CELLS];
    places.set(placeInPhoto(ideal, distortion, camera.fx / ideal.fx, [u, v]), 2 * i);
  }
  const grid = gpu.memory.upload({ label: 'undistortion grid', owner: 'photos' }, places);
  const bilinear = gpu.device.createSampler({ minFilter: 'linear', magFilter: 'linear' });
  const workgroups = [Math.ceil(ideal.width / 8), Math.ceil(ideal.height / 8)] as const;
  gpu.submit('undistort', (recorder) =>
    recorder.dispatch(kernel, { original, bilinear, grid, undistorted }, workgroups),
  );
  grid.release();
  return camera;
}

/** Decodes a photo, reduces it to the limits and undoes its lens's distortion. The texture goes into `handles`. */
export async function loadPhoto(
  gpu: Gpu,
  handles: HandleGroup,
  photo: Photo,
  limits: PhotoLimits,
): Promise<LoadedPhoto> {
  const whole = await decode(photo);
  const stored = { width: whole.width, height: whole.height };
  const maxSide = Math.min(limits.maxSide, gpu.device.limits.maxTextureDimension2D);
  const zoom = Math.min(
    1,
    maxSide / Math.max(stored.width, stored.height),
    Math.sqrt(limits.maxPixels / (stored.width * stored.height)),
  );
  const [width, height] = [stored.width, stored.height].map((side) => Math.max(1, Math.round(side * zoom)));
  const resizing = { ...DECODING, resizeWidth: width, resizeHeight: height, resizeQuality: 'high' } as const;
  const source = zoom < 1 ? await createImageBitmap(whole, resizing).finally(() => whole.close()) : whole;
  const { distortion } = photo.lens;
  let upload: TextureHandle | undefined;
  try {
    const texture = handles.add(createPhoto(gpu, source));
    upload = distortion ? createPhoto(gpu, source) : texture.retain();
    gpu.device.queue.copyExternalImageToTexture({ source }, { texture: upload.raw, premultipliedAlpha: true }, [
      width,
      height,
    ]);
    const ideal = idealCamera(photo, stored, { width, height });
    const camera = distortion ? await undistort(gpu, upload, texture, ideal, distortion) : ideal;
    return { camera, photo: texture, isReduced: zoom < 1, hasAlpha: hasAlpha(source) };
  } finally {
    upload?.release();
    source.close();
  }
}
