import type { Frame } from '../../engine/frame/frame-renderer.ts';
import { pictureRangeDb } from '../../engine/spectrum/color-map.ts';
import { fitsWithin, sameSize } from '../../engine/spectrum/crop.ts';
import { Spectrum } from '../../engine/spectrum/spectrum.ts';
import { messageOf } from '../../formats/format-error.ts';
import type { Size } from '../../geometry/pictures/raster-image.ts';
import type { SpectrumWindow } from '../../geometry/pictures/spectrum-settings.ts';
import { delay } from '../../runtime/delay.ts';
import type { Engine } from '../../runtime/engine.ts';
import { Reaction } from '../../runtime/reaction.ts';
import type { ShownFrame } from '../../runtime/frames/screen.ts';
import { Changes } from '../../runtime/watch.ts';
import type { Workbench } from '../workbench.ts';
import { showPlane } from './plane.ts';
import { spectrumStore } from './store.ts';

/** Each size has kernels of its own, so none are compiled until the viewport has kept its size for this long. */
const RESIZE_REST_MS = 250;

interface Prepared {
  readonly engine: Engine;
  readonly spectrum: Spectrum;
}

/** Shows the spectrum of each of the viewport's frames, and publishes its radial power, until `stop`. */
export class LiveSpectrum {
  readonly #workbench: Workbench;
  readonly #unsubscribe: readonly (() => void)[];
  readonly #resizes = new Changes();
  #viewport: { readonly engine: Engine; readonly size: Size; readonly restsAtMs: number } | undefined;
  #prepared: Prepared | undefined;
  #analysed: { readonly frame: Frame; readonly window: SpectrumWindow } | undefined;
  #stopped = false;

  constructor(workbench: Workbench) {
    this.#workbench = workbench;
    const planning = new Reaction(workbench.jobs, {
      sources: [this.#resizes],
      lazy: true,
      pace: () => this.#sizeAtRest(),
      run: () => this.#replan(),
    });
    this.#unsubscribe = [
      () => planning.stop(),
      workbench.runtime.screen.onFrame((shown) => this.#follow(shown)),
      spectrumStore(workbench).subscribe(
        (now, before) => now.window !== before.window && workbench.runtime.screen.present(),
      ),
    ];
    workbench.runtime.screen.present();
  }

  stop(): void {
    this.#stopped = true;
    for (const unsubscribe of this.#unsubscribe) unsubscribe();
    this.#adopt(undefined);
    spectrumStore(this.#workbench).setState({ reading: undefined, failure: undefined });
  }

  #follow({ frame }: ShownFrame): void {
    const engine = this.#workbench.runtime.liveEngine;
    if (!engine) return;
    const size = { width: frame.color.raw.width, height: frame.color.raw.height };
    const before = this.#viewport?.engine === engine ? this.#viewport : undefined;
    if (!before || !sameSize(before.size, size)) {
      this.#viewport = { engine, size, restsAtMs: before ? performance.now() + RESIZE_REST_MS : 0 };
      this.#resizes.announce();
    }
    // During a resize the old size serves for as long as it fits, and after that its last picture stays up.
    if (this.#prepared?.engine === engine && fitsWithin(this.#prepared.spectrum.crop, size))
      this.#analyse(this.#prepared, frame);
  }

  #analyse({ engine, spectrum }: Prepared, frame: Frame): void {
    const { window } = spectrumStore(this.#workbench).getState();
    // A change to the overlays presents the same frame again.
    if (this.#analysed?.frame === frame && this.#analysed.window === window) return;
    this.#analysed = { frame, window };
    const results = engine.gpu.submit(
      'spectrum',
      (recorder) => {
        spectrum.transform(recorder, frame.color, window);
        return Promise.all([spectrum.readRadialPower(recorder), recorder.passTimes()]);
      },
      { timed: true },
    );
    showPlane(this.#workbench, {
      engine,
      ...spectrum.crop,
      bins: spectrum.bins,
      rangeDb: pictureRangeDb(spectrum.crop),
    });
    const published = results.then(([radial, passTimes]) => {
      if (this.#prepared?.spectrum !== spectrum) return;
      spectrumStore(this.#workbench).setState({ reading: { ...spectrum.crop, window, ...radial }, passTimes });
    });
    void this.#workbench.jobs.alertOnFailure(engine.unlessLost(published));
  }

  async #sizeAtRest(): Promise<void> {
    while (!this.#stopped && this.#viewport && performance.now() < this.#viewport.restsAtMs) {
      await delay(this.#viewport.restsAtMs - performance.now());
      // Where frames are slow, the next size of a drag may still be on its way.
      await this.#viewport.engine.frames.caughtUp();
    }
  }

  async #replan(): Promise<void> {
    if (this.#stopped || !this.#viewport) return;
    const { engine, size } = this.#viewport;
    if (this.#prepared?.engine === engine && sameSize(this.#prepared.spectrum.crop, size)) return;
    try {
      const spectrum = await engine.unlessLost(Spectrum.prepare(engine.gpu, size));
      if (this.#stopped) spectrum?.release();
      else this.#adopt(spectrum && { engine, spectrum });
    } catch (error) {
      if (this.#stopped) return;
      this.#adopt(undefined);
      spectrumStore(this.#workbench).setState({ reading: undefined, failure: messageOf(error) });
    }
  }

  #adopt(prepared: Prepared | undefined): void {
    showPlane(this.#workbench, undefined);
    this.#prepared?.spectrum.release();
    this.#prepared = prepared;
    this.#analysed = undefined;
    if (!prepared) return;
    spectrumStore(this.#workbench).setState({ failure: undefined });
    this.#workbench.runtime.screen.present();
  }
}
