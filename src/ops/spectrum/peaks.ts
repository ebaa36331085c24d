import { indexOfBin, rowsKept, type HalfPlane } from './half-plane.ts';

/** One of a mirrored pair: the one with fx above zero, or else with fy above zero. */
export interface Peak {
  /** In cycles per pixel, with y down. */
  readonly fx: number;
  readonly fy: number;
  /** The power of its strongest bin. A grating of amplitude A has (A / 2)². */
  readonly power: number;
}

export interface PeakSearch extends HalfPlane {
  /** How many bins to either side of zero hold the picture's mean. */
  readonly meanReach: number;
}

const MAX_PEAKS = 12;
/** Times the median around it. Noise alone reaches about 25 in the largest pictures. */
const PROMINENCE = 50;
/** A grating of a twentieth of one grey level. */
const MIN_POWER = 1e-8;

const squareOf = (reach: number): [number, number][] =>
  Array.from({ length: (2 * reach + 1) ** 2 }, (_, i) => [
    (i % (2 * reach + 1)) - reach,
    Math.floor(i / (2 * reach + 1)) - reach,
  ]);
const outlineOf = (reach: number): [number, number][] =>
  squareOf(reach).filter(([x, y]) => Math.max(Math.abs(x), Math.abs(y)) === reach);

/** The main lobes of all windows end within two bins of a peak. */
const [NEIGHBOURS, LOBE, SURROUNDINGS] = [outlineOf(1), squareOf(2), outlineOf(4)];

/** From above minus a half, up to a half. */
const wrapped = (frequency: number): number => frequency - Math.ceil(frequency - 0.5);

/** The bins that stand out from their surroundings, strongest first. */
export function findPeaks({ bins, width, height, meanReach }: PeakSearch): Peak[] {
  const [size, rows] = [{ width, height }, rowsKept(height)];
  const indexOf = (x: number, y: number): number => indexOfBin(size, x, y);
  const power = new Float32Array(rows * width).map((_, bin) => bins[2 * bin] ** 2 + bins[2 * bin + 1] ** 2);
  for (const [x, y] of squareOf(meanReach)) power[indexOf(x, y)] = 0;

  const isPeak = (x: number, y: number, own: number): boolean => {
    // A grating midway between two bins is as strong in both, and the first of them stands for it.
    const isBeaten = (other: number): boolean => power[other] > own || (power[other] === own && other < y * width + x);
    if (NEIGHBOURS.some((step) => isBeaten(indexOf(x + step[0], y + step[1])))) return false;
    let high = 0;
    return SURROUNDINGS.every(
      (step) => PROMINENCE * power[indexOf(x + step[0], y + step[1])] < own || 2 * ++high < SURROUNDINGS.length,
    );
  };

  /** At the centre of its power, which is finer than a bin. */
  const locate = (x: number, y: number, own: number): Peak => {
    const weights = LOBE.map((step) => power[indexOf(x + step[0], y + step[1])]);
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    const [fx, fy] = [x, y].map((bin, axis) => {
      const shift = LOBE.reduce((sum, step, i) => sum + step[axis] * weights[i], 0) / total;
      return wrapped(Math.round(100 * (bin + shift)) / 100 / [width, height][axis]);
    });
    const sign = fx < 0 || (fx === 0 && fy < 0) ? -1 : 1;
    return { fx: wrapped(sign * fx) + 0, fy: wrapped(sign * fy) + 0, power: own };
  };

  let peaks: Peak[] = [];
  let weakest = MIN_POWER;
  for (let y = 0; y < rows; y++) {
    // These two rows are their own mirror images.
    const columns = y === 0 || 2 * y === height ? Math.floor(width / 2) + 1 : width;
    for (let x = 0; x < columns; x++) {
      const own = power[y * width + x];
      if (own <= weakest || !isPeak(x, y, own)) continue;
      peaks = [...peaks, locate(x, y, own)].sort((a, b) => b.power - a.power).slice(0, MAX_PEAKS);
      if (peaks.length === MAX_PEAKS) weakest = peaks[MAX_PEAKS - 1].power;
    }
  }
  return peaks;
}
