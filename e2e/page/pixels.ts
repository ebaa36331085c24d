export interface Picture {
  readonly width: number;
  readonly height: number;
  /** RGBA. */
  readonly data: ArrayLike<number>;
}

/** The red, green and blue of a square around the middle. */
export function middlePatch({ width, height, data }: Picture, sidePx = 16): number[] {
  const [left, top] = [(width - sidePx) >> 1, (height - sidePx) >> 1];
  return Array.from({ length: 3 * sidePx ** 2 }, (_, index) => {
    const pixel = Math.floor(index / 3);
    return data[4 * ((top + Math.floor(pixel / sidePx)) * width + left + (pixel % sidePx)) + (index % 3)];
  });
}

/** The mean absolute difference, out of 255. */
export const difference = (a: number[], b: number[]) =>
  a.reduce((sum, value, index) => sum + Math.abs(value - b[index]), 0) / a.length;

/** How many pixels differ by more than `tolerance` in some channel. */
export function changedPixels(a: Picture, b: Picture, tolerance = 0): number {
  if (a.width !== b.width || a.height !== b.height) throw new Error('The pictures differ in size');
  let changed = 0;
  for (let first = 0; first < a.data.length; first += 4) {
    if ([0, 1, 2].some((channel) => Math.abs(a.data[first + channel] - b.data[first + channel]) > tolerance)) changed++;
  }
  return changed;
}
