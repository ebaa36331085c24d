/** What splats can be selected by, in the order of `shaders/select/property.wesl`. Lengths are the world's. */
export const SPLAT_PROPERTIES = [
  'x',
  'y',
  'z',
  'distance',
  'size',
  'thickness',
  'volume',
  'elongation',
  'opacity',
  'red',
  'green',
  'blue',
  'hue',
  'saturation',
  'brightness',
] as const;

export type SplatProperty = (typeof SPLAT_PROPERTIES)[number];

/** These span orders of magnitude, so their histograms are even in the logarithm. */
export const isLogarithmic = (property: SplatProperty): boolean =>
  ['size', 'thickness', 'volume', 'elongation'].includes(property);

export interface SplatHistogram {
  readonly property: SplatProperty;
  /** One more than there are bins, from the smallest value to the largest. */
  readonly edges: readonly number[];
  readonly counts: readonly number[];
  readonly selected: readonly number[];
}

/** The middle of the bin that holds the middle one of `counts`. */
export function medianOf({ edges }: SplatHistogram, counts: readonly number[]): number {
  let left = counts.reduce((sum, count) => sum + count, 0) / 2;
  const bin = counts.findIndex((count) => (left -= count) <= 0);
  return (edges[bin] + edges[bin + 1]) / 2;
}
