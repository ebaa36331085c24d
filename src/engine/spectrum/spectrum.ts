import type { Size } from '../../geometry/pictures/raster-image.ts';
import { SPECTRUM_WINDOWS, type RadialPower, type SpectrumWindow } from '../../geometry/pictures/spectrum-settings.ts';
import { Fft } from '../fft/fft.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle, TextureHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { linkShader } from '../gpu/shader-source.ts';
import { cropOriginPx, fitsWithin } from './crop.ts';
import { windowWeights } from './window.ts';

export const OWNER = 'spectrum';

interface Parts {
  readonly fft: Fft;
  readonly radialKernel: Kernel;
}

/** The spectrum of the luminance of pictures of one size, or of the middle of larger ones. */
export class Spectrum {
  readonly crop: Size;
  /** A vec2f for each bin of the last transform, in rows, with frequency zero first. */
  readonly bins: BufferHandle;
  readonly #parts: Parts;
  readonly #ringCount: number;
  readonly #rings: BufferHandle;
  readonly #weights: ReadonlyMap<SpectrumWindow, BufferHandle>;
  /** Our own and not the pool's, so that it goes when the spectrum does. */
  readonly #scratch: readonly BufferHandle[];
  readonly #held = new HandleGroup();

  private constructor(gpu: Gpu, crop: Size, parts: Parts) {
    const { width, height } = crop;
    this.crop = crop;
    this.#parts = parts;
    this.#ringCount = Math.floor(Math.min(width, height) / 2) + 1;
    this.#held.add(parts.fft);
    const create = (label: string, size: number): BufferHandle =>
      this.#held.add(gpu.memory.createBuffer({ label, owner: OWNER, size }));
    try {
      this.bins = create('spectrum bins', 8 * width * height);
      this.#rings = create('radial power', 4 * this.#ringCount);
      this.#scratch = parts.fft.scratchSizes.map((size) => create('spectrum scratch', size));
      this.#weights = new Map(
        SPECTRUM_WINDOWS.map((window) => {
          const weights = Float32Array.from([width, height].flatMap((side) => windowWeights(window, side)));
          return [window, this.#held.add(gpu.memory.upload({ label: 'window weights', owner: OWNER }, weights))];
        }),
      );
    } catch (error) {
      this.release();
      throw error;
    }
  }

  static async prepare(gpu: Gpu, crop: Size): Promise<Spectrum> {
    const [load, radialKernel] = await Promise.all([
      linkShader({ name: 'spectrum/load_luminance', constants: { WIDTH: `${crop.width}u` } }),
      gpu.kernels.compute({ name: 'spectrum/radial_power' }),
    ]);
    const fft = await Fft.prepare(gpu, { lengths: [crop.height, crop.width], load }, { owner: OWNER });
    return new Spectrum(gpu, crop, { fft, radialKernel });
  }

  /** Fills `bins` from a colour texture that the crop fits within. */
  transform(recorder: Recorder, picture: TextureHandle, window: SpectrumWindow): void {
    const { crop, bins } = this;
    if (!fitsWithin(crop, picture.raw)) {
      throw new RangeError(`"${picture.label}" is smaller than the spectrum's crop of ${crop.width} × ${crop.height}`);
    }
    recorder.stage('FFT');
    this.#parts.fft.record(recorder, {
      bindings: { picture, originPx: cropOriginPx(crop, picture.raw), weights: this.#weights.get(window) },
      output: bins,
      scratch: this.#scratch,
    });
  }

  /** Of the last transform. It resolves some time after the submission. */
  readRadialPower(recorder: Recorder): Promise<RadialPower> {
    const { width, height } = this.crop;
    recorder.stage('radial power');
    const bindings = { bins: this.bins, size: [width, height], rings: this.#rings };
    recorder.dispatch(this.#parts.radialKernel, bindings, [this.#ringCount, 1]);
    return recorder.read(this.#rings).then((bytes) => {
      const power = Array.from(new Float32Array(bytes));
      return { frequencies: power.map((_, ring) => ring / Math.min(width, height)), power };
    });
  }

  release(): void {
    this.#held.release();
  }
}
