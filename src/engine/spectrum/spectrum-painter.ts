import type { RasterImage, Size } from '../../geometry/pictures/raster-image.ts';
import {
  SPECTRUM_VIEWS,
  type SpectrumColorMap,
  type SpectrumFilter,
  type SpectrumView,
} from '../../geometry/pictures/spectrum-settings.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { channelsOf, COLOR_MAPS, COLOR_STOPS, type RangeDb } from './color-map.ts';
import { GAIN_CONSTANTS, gainBindings } from './gain.ts';
import { OWNER } from './spectrum.ts';

/** A two-dimensional spectrum. */
export interface SpectrumPlane extends Size {
  /** A vec2f for each bin, in rows, with frequency zero first. */
  readonly bins: BufferHandle;
  readonly rangeDb: RangeDb;
}

/** The part of a plane in view: its middle in cycles per sample, with y down, and how far it is enlarged. */
export interface SpectrumZoom {
  readonly fx: number;
  readonly fy: number;
  readonly factor: number;
}

export interface SpectrumLook {
  readonly view: SpectrumView;
  readonly colors: SpectrumColorMap;
  /** Without it, the target has the plane's size and each pixel is one bin, as NumPy's `fftshift` places them. */
  readonly zoom?: SpectrumZoom;
  /** What it would remove is greyed out. */
  readonly filter?: SpectrumFilter;
}

/** Covers the whole target. Zoomed, both sides span the same frequencies, so angles are true in a square. */
export type SpectrumPainter = (
  recorder: Recorder,
  plane: SpectrumPlane,
  look: SpectrumLook,
  target: GPUTexture,
) => void;

/** Bin k reaches from k to k + 1 here. The spectrum is periodic, so one period is added to keep coordinates positive. */
function placement(bins: readonly number[], sizePx: readonly number[], zoom: SpectrumZoom | undefined): object {
  if (!zoom) return { firstBin: bins.map((count) => Math.ceil(count / 2)), binsPerPx: [1, 1] };
  return {
    firstBin: [zoom.fx, zoom.fy].map((middle, axis) => (1 + middle - 0.5 / zoom.factor) * bins[axis] + 0.5),
    binsPerPx: bins.map((count, axis) => count / zoom.factor / sizePx[axis]),
  };
}

export async function prepareSpectrumPainter(gpu: Gpu, format: GPUTextureFormat): Promise<SpectrumPainter> {
  const kernel = await gpu.kernels.render({
    name: 'spectrum/paint',
    constants: { COLOR_COUNT: `${COLOR_STOPS}u`, ...GAIN_CONSTANTS },
    vertex: { entryPoint: 'cover' },
    fragment: { entryPoint: 'paint', targets: [{ format }] },
  });
  return (recorder, { width, height, bins, rangeDb }, look, target) => {
    const view = {
      size: [width, height],
      ...placement([width, height], [target.width, target.height], look.zoom),
      part: SPECTRUM_VIEWS.indexOf(look.view),
      lowDb: rangeDb.low,
      highDb: rangeDb.high,
      colors: COLOR_MAPS[look.colors].map((stop) => [...channelsOf(stop).map((channel) => channel / 255), 1]),
    };
    recorder.stage('picture');
    recorder.renderPass(
      { colorAttachments: [{ view: target.createView(), loadOp: 'clear', storeOp: 'store' }] },
      (pass) => {
        pass.setPipeline(kernel.pipeline);
        pass.setBindGroup(0, recorder.bindGroup(kernel, 0, { view, bins, ...gainBindings(look.filter ?? {}) }));
        pass.draw(3);
      },
    );
  };
}

/** The plane as a picture with one pixel for each bin. */
export async function spectrumPixels(
  gpu: Gpu,
  plane: SpectrumPlane,
  look: Pick<SpectrumLook, 'view' | 'colors'>,
): Promise<RasterImage> {
  const [{ width, height }, format] = [plane, 'rgba8unorm' as const];
  const paint = await prepareSpectrumPainter(gpu, format);
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const target = gpu.memory.createTexture({ label: 'spectrum picture', owner: OWNER, width, height, format, usage });
  try {
    const bytes = await gpu.submit('spectrum', (recorder) => {
      paint(recorder, plane, look, target.raw);
      return recorder.readTexture(target);
    });
    return { width, height, pixels: new Uint8Array(bytes) };
  } finally {
    target.release();
  }
}
