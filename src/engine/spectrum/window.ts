export const SPECTRUM_WINDOWS = ['hann', 'none'] as const;

export type SpectrumWindow = (typeof SPECTRUM_WINDOWS)[number];

/**
 * The weights along one side. They add up to 1, so a flat picture has its luminance at frequency zero and a grating has
 * the same peak, whatever the window and the size. Hann is taken at pixel centres, which gives every pixel some weight.
 */
export function windowWeights(window: SpectrumWindow, length: number): number[] {
  const weights = Array.from({ length }, (_, n) =>
    window === 'hann' ? Math.sin((Math.PI * (n + 0.5)) / length) ** 2 : 1,
  );
  const sum = weights.reduce((total, weight) => total + weight, 0);
  return weights.map((weight) => weight / sum);
}
