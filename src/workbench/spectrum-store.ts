import { createStore } from 'zustand/vanilla';
import type { PassTime } from '../engine/gpu/pass-timer.ts';
import type { RadialPower } from '../engine/spectrum/spectrum.ts';
import type { SpectrumWindow } from '../engine/spectrum/window.ts';

export type { SpectrumWindow };

/** The radial power of one frame, with the size of the crop that it was taken from. */
export interface SpectrumReading extends RadialPower {
  readonly width: number;
  readonly height: number;
  readonly window: SpectrumWindow;
}

export interface SpectrumState {
  readonly window: SpectrumWindow;
  /** Of the latest frame that the GPU has finished, while the spectrum is shown. */
  readonly reading?: SpectrumReading;
  /** Why there is no spectrum of the viewport at its present size. */
  readonly failure?: string;
  /** They outlast the spectrum, since Stats takes its place on the page. */
  readonly passTimes: readonly PassTime[];
}

/** Apart from the rest of the spectrum, which loads on demand. */
export const spectrumStore = createStore<SpectrumState>(() => ({ window: 'hann', passTimes: [] }));
