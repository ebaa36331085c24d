/** The picture of the Spectrum tab. Whichever source is chosen hands its plane over, and this keeps the canvas current. */
import {
  prepareSpectrumPainter,
  spectrumPixels,
  type SpectrumLook,
  type SpectrumPlane,
} from '../../engine/spectrum/spectrum-painter.ts';
import { windowReach } from '../../engine/spectrum/window.ts';
import { writeNpy } from '../../formats/npy/npy.ts';
import type { SpectrumWindow } from '../../geometry/pictures/spectrum-settings.ts';
import { rowsKept, type HalfPlane } from '../../ops/spectrum/half-plane.ts';
import type { Peak } from '../../ops/spectrum/peaks.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import type { Engine } from '../../runtime/engine.ts';
import { Reaction } from '../../runtime/reaction.ts';
import { Changes } from '../../runtime/watch.ts';
import { perWorkbench, type Workbench } from '../workbench.ts';
import { spectrumStore } from './store.ts';

export { COLOR_MAPS } from '../../engine/spectrum/color-map.ts';

export type { Peak };

export interface Plane extends SpectrumPlane {
  readonly engine: Engine;
}

const BIN_BYTES = 8;

const shownOf = perWorkbench((): { plane?: Plane } => ({}));

/** Call it again when the bins change. They stay the caller's, to release once another plane or none is shown. */
export function showPlane(workbench: Workbench, plane: Plane | undefined): void {
  shownOf(workbench).plane = plane;
  spectrumStore(workbench).setState({
    plane: plane && { width: plane.width, height: plane.height, rangeDb: plane.rangeDb },
  });
}

export interface SpectrumCanvas {
  /** The picture is square. */
  resize(sidePx: number): void;
  detach(): void;
}

export function attachSpectrumCanvas(workbench: Workbench, canvas: HTMLCanvasElement): SpectrumCanvas {
  const context = canvas.getContext('webgpu')!;
  const resizes = new Changes();
  let configuredFor: Engine | undefined;
  let isAttached = true;
  const paintPlane = async (): Promise<void> => {
    const engine = shownOf(workbench).plane?.engine;
    const format = navigator.gpu.getPreferredCanvasFormat();
    const paint = engine && (await engine.unlessLost(prepareSpectrumPainter(engine.gpu, format)));
    const { plane } = shownOf(workbench);
    // Between two planes the last picture stays up, which is calmer than a blank.
    if (!isAttached || !plane || !paint || plane.engine !== engine) return;
    if (configuredFor !== engine) context.configure({ device: engine.gpu.device, format });
    configuredFor = engine;
    const { view, colors, zoom, filter } = spectrumStore(workbench).getState();
    const look = { view, colors: colors[view], zoom, filter };
    engine.gpu.submit('spectrum', (recorder) => paint(recorder, plane, look, context.getCurrentTexture()));
  };
  const painting = new Reaction(workbench.jobs, {
    sources: [spectrumStore(workbench), resizes],
    inputs() {
      const { plane, view, colors, zoom, filter } = spectrumStore(workbench).getState();
      return [plane, view, colors, zoom, filter, resizes.count];
    },
    lazy: true,
    run: paintPlane,
  });
  return {
    resize(sidePx) {
      canvas.width = canvas.height = Math.max(1, Math.round(sidePx));
      resizes.announce();
    },
    detach() {
      isAttached = false;
      painting.stop();
      context.unconfigure();
    },
  };
}

/** The real and imaginary parts of the shown bin nearest to a frequency, in cycles per sample with y down. */
export async function readShownBin(workbench: Workbench, fx: number, fy: number): Promise<Float32Array | undefined> {
  const shown = shownOf(workbench).plane;
  if (!shown) return undefined;
  const { engine, bins, width, height } = shown;
  const bin = (Math.round((fy + 1) * height) % height) * width + (Math.round((fx + 1) * width) % width);
  const bytes = await engine.unlessLost(engine.gpu.read(bins, BIN_BYTES, BIN_BYTES * bin));
  return bytes && new Float32Array(bytes);
}

export async function readHalfPlane({ engine, bins, width, height }: Plane): Promise<HalfPlane> {
  return { width, height, bins: new Float32Array(await engine.gpu.read(bins, BIN_BYTES * width * rowsKept(height))) };
}

export async function peaksOf(plane: Plane, window: SpectrumWindow): Promise<Peak[]> {
  return runInWorker('peaks', { ...(await readHalfPlane(plane)), meanReach: windowReach(window) });
}

/** Tells of the shown plane's peaks, as fast as they can be found. Returns the function that stops it. */
export function followPeaks(workbench: Workbench, listener: (peaks: Peak[] | undefined) => void): () => void {
  const finding = new Reaction(workbench.jobs, {
    sources: [spectrumStore(workbench)],
    inputs: () => [spectrumStore(workbench).getState().plane],
    async run() {
      const { plane } = shownOf(workbench);
      listener(await plane?.engine.unlessLost(peaksOf(plane, spectrumStore(workbench).getState().window)));
    },
  });
  return () => finding.stop();
}

/** The picture with a pixel for each bin, or the complex bins as NumPy's `fft2` orders them. */
export async function planeFile(
  plane: Plane,
  name: string,
  format: 'png' | 'npy',
  look: Pick<SpectrumLook, 'view' | 'colors'>,
): Promise<File> {
  const { engine, bins, width, height } = plane;
  const content =
    format === 'png'
      ? await runInWorker('png', await spectrumPixels(engine.gpu, plane, look))
      : writeNpy({
          data: new Float32Array(await engine.gpu.read(bins, BIN_BYTES * width * height)),
          shape: [height, width],
          complex: true,
        });
  return new File([content], `${name}.${format}`, { type: content.type });
}

export async function shownPlaneFile(workbench: Workbench, name: string, format: 'png' | 'npy'): Promise<File> {
  const shown = shownOf(workbench).plane;
  if (!shown) throw new Error('There is no spectrum to export yet.');
  const { view, colors } = spectrumStore(workbench).getState();
  const bins = shown.bins.retain();
  return planeFile(shown, name, format, { view, colors: colors[view] }).finally(() => bins.release());
}
