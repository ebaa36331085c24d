import { formatLength, formatNumber } from '../geometry/measure/format.ts';

export { formatLength, formatNumber };
import { formatDuration } from '../formats/limits.ts';

export { formatCount, formatDuration } from '../formats/limits.ts';

const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

/** 1.23M */
export const formatCompact = (count: number): string => COMPACT.format(count);

/** In powers of 1,024, as the GPU's limits are. */
export function formatBytes(bytes: number): string {
  const units = ['B', 'kB', 'MB', 'GB', 'TB'];
  let value = bytes;
  let unit = 0;
  for (; value >= 999.5 && unit < units.length - 1; unit++) value /= 1024;
  return `${Number(value.toPrecision(3))} ${units[unit]}`;
}

export function formatMilliseconds(ms: number): string {
  return `${ms.toFixed(ms >= 100 ? 0 : ms >= 10 ? 1 : 2)} ms`;
}

const RATIO = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 2 });

/** Of two measured times, so to two digits. */
export const formatRatio = (ratio: number): string => `${RATIO.format(ratio)}×`;

export const formatShare = (share: number): string =>
  share > 0 && share < 0.005 ? '<1%' : `${Math.round(100 * share)}%`;

export const formatTimeLeft = (seconds: number): string => `${formatDuration(seconds)} left`;

/** 1.2 × 3 × 0.5 m */
export const formatSize = (size: readonly number[], unit: string | undefined): string =>
  `${size.map(formatNumber).join(' × ')} ${unit ?? ''}`.trimEnd();

/** A small part in metres has a volume that `formatNumber` would take for rounding. */
export const formatMeasure = (value: number): string =>
  value > 0 && value < 1e-6 ? value.toExponential(3) : formatNumber(value);
