import type { Vec3 } from '../maths/vec3.ts';
import { rampColor } from '../pictures/heat-ramp.ts';
import type { DeviationFigures } from './deviation.ts';

/** Display colours. Each ramp runs from the tolerance to the end of the scale. */
export const WITHIN_COLOR: Vec3 = [0.3, 0.74, 0.42];
export const ABOVE_RAMP: readonly Vec3[] = [
  [0.98, 0.86, 0.25],
  [0.96, 0.52, 0.16],
  [0.85, 0.14, 0.16],
];
export const BELOW_RAMP: readonly Vec3[] = [
  [0.4, 0.85, 0.95],
  [0.22, 0.52, 0.95],
  [0.25, 0.2, 0.78],
];
export const LEFT_OUT_COLOR: Vec3 = [0.5, 0.5, 0.52];

export function deviationColor(
  distance: number,
  { tolerance, scale }: Pick<DeviationFigures, 'tolerance' | 'scale'>,
): Vec3 {
  const beyond = Math.abs(distance) - tolerance;
  return beyond <= 0 ? WITHIN_COLOR : rampColor(distance > 0 ? ABOVE_RAMP : BELOW_RAMP, beyond / (scale - tolerance));
}

export const cssColor = (color: Vec3): string => `rgb(${color.map((part) => Math.round(255 * part)).join(' ')})`;

export interface HistogramBar {
  readonly from: number;
  readonly to: number;
  readonly share: number;
  /** From 0 to 1. A bar that holds anything is tall enough to be seen. */
  readonly height: number;
  readonly color: string;
}

export function histogramBars(figures: DeviationFigures): HistogramBar[] {
  const { histogram, scale } = figures;
  const [tallest, width] = [Math.max(...histogram), (2 * scale) / histogram.length];
  return histogram.map((share, bin) => ({
    from: bin * width - scale,
    to: (bin + 1) * width - scale,
    share,
    height: share > 0 ? Math.max(0.01, share / tallest) : 0,
    // Counted from the middle, so that rounding colours both sides alike.
    color: cssColor(deviationColor((bin + 0.5 - histogram.length / 2) * width, figures)),
  }));
}
