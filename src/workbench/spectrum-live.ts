import type { Frame } from '../engine/frame/frame-renderer.ts';
import { cropSize, fitsWithin, sameSize, type Size } from '../engine/spectrum/crop.ts';
import { prepareSpectrumPainter, type SpectrumPainter } from '../engine/spectrum/spectrum-painter.ts';
import { Spectrum } from '../engine/spectrum/spectrum.ts';
import { messageOf } from '../formats/format-error.ts';
import { engineStore, type Engine } from './engine.ts';
import { Follower } from './follower.ts';
import { frameFollower, onFrame, requestFrame, type ShownFrame } from './frames.ts';
import { delay } from './idle.ts';
import { alertOnFailure } from './jobs.ts';
import { memoryFollower } from './memory.ts';
import { spectrumStore, type SpectrumWindow } from './spectrum-store.ts';

export { SPECTRUM_COLORS, SPECTRUM_RANGE_DB } from '../engine/spectrum/color-map.ts';

/** Each crop has kernels of its own, so none are compiled until the viewport has kept its size for this long. */
const RESIZE_REST_MS = 250;

interface Prepared {
  readonly engine: Engine;
  readonly spectrum: Spectrum;
  readonly paint: SpectrumPainter;
}

async function prepare(engine: Engine, crop: Size): Promise<Prepared> {
  const paint = await prepareSpectrumPainter(engine.gpu, navigator.gpu.getPreferredCanvasFormat());
  return { engine, paint, spectrum: await Spectrum.prepare(engine.gpu, crop) };
}

/** Draws the spectrum of each of the viewport's frames on a canvas, and publishes its radial power, until `stop`. */
export class LiveSpectrum {
  readonly #context: GPUCanvasContext;
  readonly #unsubscribe: readonly (() => void)[];
  readonly #planner = new Follower(
    () => this.#replan(),
    () => this.#sizeAtRest(),
  );
  #viewport: { readonly engine: Engine; readonly size: Size; readonly restsAtMs: number } | undefined;
  #prepared: Prepared | undefined;
  #analysed: { readonly frame: Frame; readonly window: SpectrumWindow } | undefined;
  #stopped = false;

  constructor(canvas: HTMLCanvasElement) {
    this.#context = canvas.getContext('webgpu')!;
    this.#unsubscribe = [
      onFrame((shown) => this.#follow(shown)),
      spectrumStore.subscribe((now, before) => now.window !== before.window && requestFrame()),
    ];
    requestFrame();
  }

  /** The picture is square. */
  resize(sidePx: number): void {
    const { canvas } = this.#context;
    const side = Math.max(1, Math.round(sidePx));
    if (canvas.width === side && canvas.height === side) return;
    canvas.width = canvas.height = side;
    // Resizing cleared the canvas, and waiting for a frame would make it flicker.
    if (!this.#prepared || !this.#analysed) return;
    const { engine, spectrum, paint } = this.#prepared;
    engine.gpu.submit('spectrum', (recorder) => paint(recorder, spectrum, this.#context.getCurrentTexture()));
  }

  stop(): void {
    this.#stopped = true;
    for (const unsubscribe of this.#unsubscribe) unsubscribe();
    this.#adopt(undefined);
    spectrumStore.setState({ reading: undefined, failure: undefined });
  }

  #follow({ frame }: ShownFrame): void {
    const { engine } = engineStore.getState();
    if (!engine) return;
    const size = { width: frame.color.raw.width, height: frame.color.raw.height };
    const before = this.#viewport?.engine === engine ? this.#viewport : undefined;
    if (!before || !sameSize(before.size, size)) {
      this.#viewport = { engine, size, restsAtMs: before ? performance.now() + RESIZE_REST_MS : 0 };
      this.#planner.request();
    }
    // During a resize the old crop serves for as long as it fits, and after that its last picture stays up.
    if (this.#prepared?.engine === engine && fitsWithin(this.#prepared.spectrum.crop, size))
      this.#analyse(this.#prepared, frame);
  }

  #analyse({ engine, spectrum, paint }: Prepared, frame: Frame): void {
    const { window } = spectrumStore.getState();
    // A change to the overlays presents the same frame again.
    if (this.#analysed?.frame === frame && this.#analysed.window === window) return;
    this.#analysed = { frame, window };
    const results = engine.gpu.submit(
      'spectrum',
      (recorder) => {
        spectrum.transform(recorder, frame.color, window);
        paint(recorder, spectrum, this.#context.getCurrentTexture());
        return Promise.all([spectrum.readRadialPower(recorder), recorder.passTimes()]);
      },
      { timed: true },
    );
    const published = results.then(([radial, passTimes]) => {
      if (this.#prepared?.spectrum !== spectrum) return;
      spectrumStore.setState({ reading: { ...spectrum.crop, window, ...radial }, passTimes });
    });
    void alertOnFailure(engine.unlessLost(published));
  }

  async #sizeAtRest(): Promise<void> {
    while (!this.#stopped && this.#viewport && performance.now() < this.#viewport.restsAtMs) {
      await delay(this.#viewport.restsAtMs - performance.now());
      // Where frames are slow, the next size of a drag may still be on its way.
      await frameFollower.caughtUp();
    }
  }

  async #replan(): Promise<void> {
    if (this.#stopped || !this.#viewport) return;
    const { engine, size } = this.#viewport;
    const crop = cropSize(size);
    if (this.#prepared?.engine === engine && sameSize(this.#prepared.spectrum.crop, crop)) return;
    try {
      const prepared = await engine.unlessLost(prepare(engine, crop));
      if (this.#stopped) prepared?.spectrum.release();
      else this.#adopt(prepared);
    } catch (error) {
      if (this.#stopped) return;
      this.#adopt(undefined);
      spectrumStore.setState({ reading: undefined, failure: messageOf(error) });
    }
  }

  #adopt(prepared: Prepared | undefined): void {
    const old = this.#prepared;
    old?.spectrum.release();
    this.#prepared = prepared;
    this.#analysed = undefined;
    memoryFollower.request();
    if (!prepared) return this.#context.unconfigure();
    // Configuring clears the canvas, so a new crop on the same device does without.
    if (old?.engine !== prepared.engine) {
      this.#context.configure({ device: prepared.engine.gpu.device, format: navigator.gpu.getPreferredCanvasFormat() });
    }
    spectrumStore.setState({ failure: undefined });
    requestFrame();
  }
}
