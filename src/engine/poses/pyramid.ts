/** A photo's Gaussian scale space, in one texture. */
import type { Size } from '../../geometry/pictures/raster-image.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';

export const BASE_SIGMA = 1.6;
export const STEPS_PER_OCTAVE = 3;
export const LEVELS = STEPS_PER_OCTAVE + 3;
/** What a sharp photo is taken to have, in its own pixels. */
const PHOTO_SIGMA = 0.5;
const MAX_OCTAVES = 6;
const SMALLEST_OCTAVE_PX = 24;
const MAX_TAPS = 28;
const RADIUS_SIGMAS = 3.5;

export const PYRAMID_CONSTANTS = { MAX_OCTAVES, BASE_SIGMA: `${BASE_SIGMA}f` };

export type Rectangle = readonly [x: number, y: number, width: number, height: number];
type Corner = readonly [x: number, y: number, layer: number];

export interface PyramidKernels {
  readonly luminance: Kernel;
  readonly blur: Kernel;
}

export async function preparePyramid(gpu: Gpu): Promise<PyramidKernels> {
  const [luminance, blur] = await Promise.all([
    gpu.kernels.compute({ name: 'poses/luminance' }),
    gpu.kernels.compute({ name: 'poses/blur', constants: { MAX_TAPS } }),
  ]);
  return { luminance, blur };
}

export const pixelWorkgroups = (width: number, height: number): [number, number] => [
  Math.ceil(width / 16),
  Math.ceil(height / 8),
];

/** The first octave, and to its right the others, one below the other. */
function layOut({ width, height }: Size): Rectangle[] {
  const octaves: Rectangle[] = [[0, 0, width, height]];
  for (let octave = 1, y = 0; octave < MAX_OCTAVES; y += height >> octave++) {
    if (Math.min(width, height) >> octave < SMALLEST_OCTAVE_PX) break;
    octaves.push([width, y, width >> octave, height >> octave]);
  }
  return octaves;
}

function gaussianTaps(sigma: number): { radius: number; taps: number[][] } {
  const radius = Math.ceil(RADIUS_SIGMAS * sigma);
  const bell = Array.from({ length: 2 * radius + 1 }, (_, i) => Math.exp(-0.5 * ((i - radius) / (sigma || 1)) ** 2));
  const sum = bell.reduce((total, weight) => total + weight);
  const taps = Array.from({ length: bell.length + 3 }, (_, tap) => [0, 1, 2, 3].map((i) => (bell[tap - i] ?? 0) / sum));
  return { radius, taps };
}

const levelSigma = (level: number): number => BASE_SIGMA * 2 ** (level / STEPS_PER_OCTAVE);

export class Pyramid {
  /** Of the first octave. */
  readonly size: Size;
  readonly octaves: readonly Rectangle[];
  readonly levels: TextureHandle;
  readonly #kernels: PyramidKernels;
  readonly #halfBlurred: TextureHandle;
  readonly #views: Record<'levels' | 'halfBlurred', GPUTextureView>;

  constructor(gpu: Gpu, kernels: PyramidKernels, size: Size) {
    const { TEXTURE_BINDING, STORAGE_BINDING, COPY_SRC } = GPUTextureUsage;
    const usage = TEXTURE_BINDING | STORAGE_BINDING | COPY_SRC;
    const texture = { label: 'scale space', owner: 'poses', format: 'r32float', usage, ...size } as const;
    this.size = size;
    this.octaves = layOut(size);
    this.#kernels = kernels;
    this.levels = gpu.memory.createTexture({ ...texture, width: size.width + (size.width >> 1), layers: LEVELS });
    try {
      this.#halfBlurred = gpu.memory.createTexture(texture);
    } catch (error) {
      this.levels.release();
      throw error;
    }
    const view = ({ raw }: TextureHandle): GPUTextureView => raw.createView({ dimension: '2d-array' });
    this.#views = { levels: view(this.levels), halfBlurred: view(this.#halfBlurred) };
  }

  /** For the kernels that import `pyramid.wesl`. */
  get bindings(): Bindings {
    return {
      pyramidLevels: this.#views.levels,
      pyramidOctaves: { rectangles: this.octaves, count: this.octaves.length },
    };
  }

  /** The photo must be from half as large as the first octave to as large. */
  build(recorder: Recorder, photo: TextureHandle): void {
    const { width, height } = this.size;
    recorder.use(this.levels);
    recorder.use(this.#halfBlurred);
    recorder.dispatch(
      this.#kernels.luminance,
      { photo, written: this.#views.levels, enlargement: { size: [width, height], layer: 0 } },
      pixelWorkgroups(width, height),
    );
    const givenSigma = Math.min(1, (PHOTO_SIGMA * width) / photo.raw.width);
    this.octaves.forEach((rectangle, octave) => {
      const [x, y] = rectangle;
      if (octave === 0) this.#blur(recorder, [x, y, 0], rectangle, 0, Math.sqrt(BASE_SIGMA ** 2 - givenSigma ** 2));
      else {
        const [largerX, largerY] = this.octaves[octave - 1];
        this.#blur(recorder, [largerX, largerY, STEPS_PER_OCTAVE], rectangle, 0, 0, 2);
      }
      for (let level = 1; level < LEVELS; level++) {
        const sigma = Math.sqrt(levelSigma(level) ** 2 - levelSigma(level - 1) ** 2);
        this.#blur(recorder, [x, y, level - 1], rectangle, level, sigma);
      }
    });
  }

  release(): void {
    this.levels.release();
    this.#halfBlurred.release();
  }

  #blur(recorder: Recorder, source: Corner, into: Rectangle, level: number, sigma: number, stride = 1): void {
    const [x, y, width, height] = into;
    const { levels, halfBlurred } = this.#views;
    const shared = { ...gaussianTaps(sigma), size: [width, height] };
    const across = { ...shared, source, destination: [0, 0, 0], axis: [1, 0], stride };
    const down = { ...shared, source: [0, 0, 0], destination: [x, y, level], axis: [0, 1], stride: 1 };
    const { blur } = this.#kernels;
    recorder.dispatch(blur, { blur: across, sharp: levels, written: halfBlurred }, pixelWorkgroups(width / 4, height));
    recorder.dispatch(blur, { blur: down, sharp: halfBlurred, written: levels }, pixelWorkgroups(width, height / 4));
  }
}
