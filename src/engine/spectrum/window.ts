import type { SpectrumWindow } from '../../geometry/pictures/spectrum-settings.ts';

/** Each window is a sum of cosines, of none, one and two periods. */
const COSINE_TERMS: Record<SpectrumWindow, readonly number[]> = {
  hann: [0.5, -0.5],
  hamming: [0.54, -0.46],
  blackman: [0.42, -0.5, 0.08],
  none: [1],
};

/** How many bins to either side a window spreads the mean into. */
export const windowReach = (window: SpectrumWindow): number => COSINE_TERMS[window].length - 1;

/**
 * The weights along one side. They add up to 1, so a flat picture has its luminance at frequency zero and a grating has
 * the same peak, whatever the window and the size. They are taken at pixel centres, which gives every pixel some weight.
 */
export function windowWeights(window: SpectrumWindow, length: number): number[] {
  const weights = Array.from({ length }, (_, n) =>
    COSINE_TERMS[window].reduce((sum, term, k) => sum + term * Math.cos((2 * Math.PI * k * (n + 0.5)) / length), 0),
  );
  const sum = weights.reduce((total, weight) => total + weight, 0);
  return weights.map((weight) => weight / sum);
}
