import { cropSize } from '../engine/spectrum/crop.ts';
import { Spectrum } from '../engine/spectrum/spectrum.ts';
import { SPECTRUM_WINDOWS } from '../engine/spectrum/window.ts';
import { currentEngine } from './engine.ts';
import { frameFollower, hasViewport, lastFrame } from './frames.ts';
import { memoryFollower } from './memory.ts';
import { assetsResident } from './residency.ts';
import { spectrumStore, type SpectrumReading, type SpectrumWindow } from './spectrum-store.ts';

export interface SpectrumOptions {
  /** By default the one chosen in the Spectrum tab. */
  readonly window?: SpectrumWindow;
}

/** The radial power of the viewport's frame, whether or not the Spectrum tab is open. */
export async function measureSpectrum({
  window = spectrumStore.getState().window,
}: SpectrumOptions = {}): Promise<SpectrumReading> {
  if (!SPECTRUM_WINDOWS.includes(window)) {
    throw new RangeError(`The window must be ${SPECTRUM_WINDOWS.map((name) => `"${name}"`).join(' or ')}.`);
  }
  const engine = await currentEngine();
  await assetsResident();
  await frameFollower.caughtUp();
  return engine.inTurn(async () => {
    const picture = hasViewport() ? lastFrame(engine)?.frame.color : undefined;
    if (!picture) throw new Error('There is no spectrum, since no viewport has drawn a frame.');
    const spectrum = await Spectrum.prepare(engine.gpu, cropSize(picture.raw));
    try {
      const radial = await engine.gpu.submit('spectrum', (recorder) => {
        spectrum.transform(recorder, picture, window);
        return spectrum.readRadialPower(recorder);
      });
      return { ...spectrum.crop, window, ...radial };
    } finally {
      spectrum.release();
      memoryFollower.request();
    }
  });
}
