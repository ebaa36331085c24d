import type { Camera } from '../../geometry/cameras/camera.ts';
import { idealCamera, pinholeWithin, type Photo } from '../../geometry/captures/capture.ts';
import { placeInPhoto, type Distortion } from '../../geometry/cameras/distortion.ts';
import type { RasterImage, Size } from '../../geometry/pictures/raster-image.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import { faceOf } from './panorama.ts';

export interface PhotoLimits {
  readonly maxSide: number;
  readonly maxPixels: number;
}

export interface LoadedPhoto {
  /** A pinhole. */
  readonly camera: Camera;
  /** With alpha premultiplied. Masked pixels are white without alpha. */
  readonly photo: TextureHandle;
  /** The size of its file. */
  readonly stored: Size;
  readonly hasAlpha: boolean;
  /** The photo in a few pixels, with its distortion. Masked ones have no alpha. */
  readonly thumbnail: RasterImage;
}

const GRID_CELLS = 96;
const ASPECT_TOLERANCE = 0.02;
const THUMBNAIL_PX = 32;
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

async function decode({ name, blob, lens: { size, panoramaFromView } }: Photo): Promise<ImageBitmap> {
  let found = '';
  for (const version of new Set([await withoutExif(blob), blob])) {
    const bitmap = await createImageBitmap(version, DECODING).catch(() => {
      throw new Error(`${name}: the photo is damaged, or too large to decode`);
    });
    const { width, height } = bitmap;
    const slack = ASPECT_TOLERANCE + 1 / Math.min(width, height);
    if (!size || panoramaFromView || Math.abs((width * size.height) / (height * size.width) - 1) <= slack)
      return bitmap;
    found ||= `${width} x ${height} pixels, but its camera has the shape of ${size.width} x ${size.height}`;
    bitmap.close();
  }
  throw new Error(`${name}: the photo is ${found}. Give the photos that the poses were found from`);
}

function thumbnailOf(bitmap: ImageBitmap): RasterImage {
  const context = new OffscreenCanvas(THUMBNAIL_PX, THUMBNAIL_PX).getContext('2d', { willReadFrequently: true })!;
  context.drawImage(bitmap, 0, 0, THUMBNAIL_PX, THUMBNAIL_PX);
  const pixels = new Uint8Array(context.getImageData(0, 0, THUMBNAIL_PX, THUMBNAIL_PX).data.buffer);
  return { width: THUMBNAIL_PX, height: THUMBNAIL_PX, pixels };
}

const inView = async (gpu: Gpu, { lens }: Photo, bitmap: ImageBitmap): Promise<ImageBitmap> =>
  lens.panoramaFromView ? faceOf(gpu, bitmap, lens.panoramaFromView) : bitmap;

async function decodeMask({ name, mask }: Photo, { width, height }: Size): Promise<ImageBitmap | undefined> {
  if (!mask) return undefined;
  return createImageBitmap(await withoutExif(mask), { ...DECODING, resizeWidth: width, resizeHeight: height }).catch(
    () => {
      throw new Error(`${name}: its mask is damaged, or too large to decode`);
    },
  );
}

function createPhoto(gpu: Gpu, { width, height }: Size): TextureHandle {
  const { TEXTURE_BINDING, STORAGE_BINDING, RENDER_ATTACHMENT, COPY_DST, COPY_SRC } = GPUTextureUsage;
  const usage = TEXTURE_BINDING | STORAGE_BINDING | RENDER_ATTACHMENT | COPY_DST | COPY_SRC;
  return gpu.memory.createTexture({ label: 'photo', owner: 'photos', width, height, format: 'rgba8unorm', usage });
}

function upload(gpu: Gpu, source: ImageBitmap): TextureHandle {
  const texture = createPhoto(gpu, source);
  const size = [source.width, source.height];
  gpu.device.queue.copyExternalImageToTexture({ source }, { texture: texture.raw, premultipliedAlpha: true }, size);
  return texture;
}

interface Resampling {
  readonly key: string;
  readonly camera: Camera;
  /** Where each corner of the grid lies in the photo. */
  readonly places: Float32Array<ArrayBuffer>;
}

/** Most captures have one lens, and its grid takes longer to work out than a photo takes to decode. */
let lastResampling: Resampling | undefined;

function resamplingOf(ideal: Camera, distortion: Distortion | undefined): Resampling {
  const key = JSON.stringify([{ ...ideal, worldFromView: [] }, distortion]);
  if (lastResampling?.key === key) return lastResampling;
  const camera = distortion ? pinholeWithin(ideal, distortion) : ideal;
  const corners = GRID_CELLS + 1;
  const places = new Float32Array(2 * corners ** 2);
  for (let i = 0; i < corners ** 2; i++) {
    const [u, v] = [(i % corners) / GRID_CELLS, Math.floor(i / corners) / GRID_CELLS];
    places.set(distortion ? placeInPhoto(ideal, distortion, camera.fx / ideal.fx, [u, v]) : [u, v], 2 * i);
  }
  return (lastResampling = { key, camera, places });
}

async function undistort(
  gpu: Gpu,
  { original, mask, undistorted }: { original: TextureHandle; mask?: TextureHandle; undistorted: TextureHandle },
  ideal: Camera,
  distortion: Distortion | undefined,
): Promise<Camera> {
  const kernel = await gpu.kernels.compute({ name: 'fit/undistort', constants: { GRID_CELLS: `${GRID_CELLS}u` } });
  const { camera, places } = resamplingOf(ideal, distortion);
  const grid = gpu.memory.upload({ label: 'undistortion grid', owner: 'photos' }, places);
  const bilinear = gpu.device.createSampler({ minFilter: 'linear', magFilter: 'linear' });
  const workgroups = [Math.ceil(ideal.width / 8), Math.ceil(ideal.height / 8)] as const;
  const bindings = { original, bilinear, grid, undistorted, mask: mask ?? original, hasMask: Boolean(mask) };
  gpu.submit('undistort', (recorder) => recorder.dispatch(kernel, bindings, workgroups));
  grid.release();
  return { ...camera, worldFromView: ideal.worldFromView };
}

/** Decodes a photo, reduces it to the limits, masks it and undoes its lens's distortion. The texture goes into `handles`. */
export async function loadPhoto(
  gpu: Gpu,
  handles: HandleGroup,
  photo: Photo,
  limits: PhotoLimits,
): Promise<LoadedPhoto> {
  const whole = await inView(gpu, photo, await decode(photo));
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
  const passing = new HandleGroup();
  let maskSource: ImageBitmap | undefined;
  try {
    maskSource = await decodeMask(
      photo,
      photo.lens.panoramaFromView ? { width: 4 * width, height: 2 * height } : source,
    );
    maskSource &&= await inView(gpu, photo, maskSource);
    const thumbnail = thumbnailOf(source);
    const hasAlpha = thumbnail.pixels.some((value, i) => i % 4 === 3 && value < 250);
    const facts = { thumbnail, hasAlpha, stored };
    const ideal = idealCamera(photo, stored, { width, height });
    if (!distortion && !maskSource) return { ...facts, camera: ideal, photo: handles.add(upload(gpu, source)) };

    const kept = maskSource && thumbnailOf(maskSource).pixels;
    for (let at = 0; kept && at < kept.length; at += 4)
      if (kept[at] * kept[at + 3] < 2 ** 15) thumbnail.pixels[at + 3] = 0;
    const [original, mask] = [source, maskSource].map((bitmap) => bitmap && passing.add(upload(gpu, bitmap)));
    const undistorted = handles.add(createPhoto(gpu, source));
    const camera = await undistort(gpu, { original: original!, mask, undistorted }, ideal, distortion);
    return { ...facts, camera, photo: undistorted };
  } finally {
    passing.release();
    source.close();
    maskSource?.close();
  }
}
