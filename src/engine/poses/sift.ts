/** SIFT features (Lowe 2004) with RootSIFT descriptors. */
import { DESCRIPTOR_BYTES, type Features } from '../../geometry/captures/features.ts';
import type { Size } from '../../geometry/pictures/raster-image.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import { chooseKeypoints } from './choose-keypoints.ts';
import { pixelWorkgroups, preparePyramid, Pyramid, PYRAMID_CONSTANTS, type PyramidKernels } from './pyramid.ts';

/** Rounding to bytes adds at most 5.7, and `nearest.wesl` needs less than 256. */
export const DESCRIPTOR_LENGTH = 250;
/** Low enough for a bare wall. Where there is more to see, `chooseKeypoints` drops the faint ones. */
export const MIN_CONTRAST = 0.003;
const MAX_BASE_PIXELS = 6_500_000;
/** With the other octaves beside it, this fits the largest texture that every GPU has. */
const MAX_BASE_SIDE = 5400;
const PIXELS_PER_KEYPOINT = 96;
const KEYPOINT_BYTES = 16;

export interface DescribedFeatures {
  readonly features: Features;
  readonly descriptors: Uint8Array<ArrayBuffer>;
}

type SiftKernels = PyramidKernels & Readonly<Record<'detect' | 'orient' | 'describe' | 'pack', Kernel>>;

/** The size at which a photo is searched: twice its own if there is room, since most features are tiny. */
export function searchedSize({ width, height }: Size): Size {
  const zoom = Math.min(2, Math.sqrt(MAX_BASE_PIXELS / (width * height)), MAX_BASE_SIDE / Math.max(width, height));
  return { width: Math.max(1, Math.round(zoom * width)), height: Math.max(1, Math.round(zoom * height)) };
}

/** Finds the features of one photo after another. */
export class Sift {
  readonly #gpu: Gpu;
  readonly #kernels: SiftKernels;
  #pyramid: Pyramid | undefined;

  private constructor(gpu: Gpu, kernels: SiftKernels) {
    this.#gpu = gpu;
    this.#kernels = kernels;
  }

  static async prepare(gpu: Gpu): Promise<Sift> {
    const constants = { ...PYRAMID_CONSTANTS, DESCRIPTOR_LENGTH: `${DESCRIPTOR_LENGTH}f` };
    const compile = (name: string): Promise<Kernel> => gpu.kernels.compute({ name: `poses/${name}`, constants });
    const [pyramid, detect, orient, describe, pack] = await Promise.all([
      preparePyramid(gpu),
      compile('detect'),
      compile('orient'),
      compile('describe'),
      compile('pack'),
    ]);
    return new Sift(gpu, { ...pyramid, detect, orient, describe, pack });
  }

  /**
   * `source` shows a photo of the size `stored`, and is no larger than `searchedSize(stored)`. The next photo may be given
   * once this resolves, while `described` is still on its way from the GPU.
   */
  async extract(source: ImageBitmap, stored: Size, limit: number): Promise<{ described: Promise<DescribedFeatures> }> {
    const { TEXTURE_BINDING, RENDER_ATTACHMENT, COPY_DST } = GPUTextureUsage;
    const { width, height } = source;
    const pyramid = this.#pyramidOf(searchedSize(stored));
    const usage = TEXTURE_BINDING | RENDER_ATTACHMENT | COPY_DST;
    const shape = { width, height, format: 'rgba8unorm', usage } as const;
    const photo = this.#gpu.memory.createTexture({ label: 'photo', owner: 'poses', ...shape });
    try {
      const destination = { texture: photo.raw, premultipliedAlpha: true };
      this.#gpu.device.queue.copyExternalImageToTexture({ source }, destination, [width, height]);
      this.#gpu.submit('scale space', (recorder) => pyramid.build(recorder, photo));
      const chosen = chooseKeypoints(await this.#detect(pyramid, MIN_CONTRAST), pyramid.size, limit);
      return { described: this.#describe(pyramid, photo, chosen, stored, limit) };
    } finally {
      photo.release();
    }
  }

  release(): void {
    this.#pyramid?.release();
    this.#pyramid = undefined;
  }

  #pyramidOf(size: Size): Pyramid {
    if (this.#pyramid?.size.width !== size.width || this.#pyramid.size.height !== size.height) this.release();
    return (this.#pyramid ??= new Pyramid(this.#gpu, this.#kernels, size));
  }

  async #detect(pyramid: Pyramid, minContrast: number): Promise<Float32Array> {
    const capacity = Math.ceil((pyramid.size.width * pyramid.size.height) / PIXELS_PER_KEYPOINT);
    const size = KEYPOINT_BYTES * (1 + capacity);
    const bytes = await this.#gpu.submit('detect', (recorder) => {
      const found = recorder.scratch('keypoints', size);
      recorder.use(pyramid.levels);
      recorder.clear(found, 0, 4);
      pyramid.octaves.forEach(([, , width, height], octave) => {
        const bindings = { ...pyramid.bindings, found, search: { octave, minContrast } };
        recorder.dispatch(this.#kernels.detect, bindings, pixelWorkgroups(width, height));
      });
      return recorder.read(found, size);
    });
    const [count] = new Uint32Array(bytes, 0, 1);
    if (count > capacity) return this.#detect(pyramid, 2 * minContrast);
    return new Float32Array(bytes, KEYPOINT_BYTES, 4 * count);
  }

  /** Each keypoint has two places on the GPU, of which the second is filled only if it has a second direction. */
  async #describe(
    pyramid: Pyramid,
    photo: TextureHandle,
    chosen: Float32Array<ArrayBuffer>,
    stored: Size,
    limit: number,
  ): Promise<DescribedFeatures> {
    const places = chosen.length / 2;
    const { width, height } = pyramid.size;
    const keypoints = this.#gpu.memory.upload({ label: 'keypoints', owner: 'poses' }, chosen);
    const reads = this.#gpu.submit('describe', (recorder) => {
      const scratch = { directions: 4, histograms: 4 * DESCRIPTOR_BYTES, descriptors: DESCRIPTOR_BYTES, colors: 4 };
      const buffers = Object.fromEntries(
        Object.entries(scratch).map(([name, bytes]) => [name, recorder.scratch(name, bytes * Math.max(1, places))]),
      );
      const packing = { photoPixelsPerBasePixel: [photo.raw.width / width, photo.raw.height / height] };
      const bindings = { ...pyramid.bindings, ...buffers, keypoints, photo, packing };
      recorder.dispatch(this.#kernels.orient, bindings, Math.ceil(places / 2 / 64));
      if (places > 0) recorder.dispatch(this.#kernels.describe, bindings, [Math.ceil((16 * places) / 64), 1]);
      recorder.dispatch(this.#kernels.pack, bindings, Math.ceil(places / 64));
      const results = ['directions', 'descriptors', 'colors'] as const;
      return results.map((name) => recorder.read(buffers[name], scratch[name] * places));
    });
    keypoints.release();
    const [directionBytes, descriptorBytes, colorBytes] = await Promise.all(reads);

    const [directions, colors] = [new Float32Array(directionBytes), new Uint32Array(colorBytes)];
    const filled = [...directions.keys()].filter((place) => directions[place] >= 0).slice(0, limit);
    const features = {
      ...stored,
      keypoints: new Float32Array(3 * filled.length),
      colors: new Uint32Array(filled.length),
    };
    const [sparse, descriptors] = [new Uint8Array(descriptorBytes), new Uint8Array(DESCRIPTOR_BYTES * filled.length)];
    filled.forEach((place, feature) => {
      const at = 4 * (place >> 1);
      features.keypoints[3 * feature] = ((chosen[at] + 0.5) * stored.width) / width;
      features.keypoints[3 * feature + 1] = ((chosen[at + 1] + 0.5) * stored.height) / height;
      features.keypoints[3 * feature + 2] = (chosen[at + 2] * stored.width) / width;
      features.colors[feature] = colors[place];
      const first = DESCRIPTOR_BYTES * place;
      descriptors.set(sparse.subarray(first, first + DESCRIPTOR_BYTES), DESCRIPTOR_BYTES * feature);
    });
    return { features, descriptors };
  }
}
