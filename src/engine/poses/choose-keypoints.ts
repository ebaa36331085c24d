import type { Size } from '../../geometry/pictures/raster-image.ts';

const CELLS_ACROSS = 12;

/**
 * The `limit` most useful of the keypoints (x, y, sigma and contrast each), the best first. Strong and large ones are
 * found again most often. Those in a busy part of the photo count for less, so that a tree does not take all the places.
 */
export function chooseKeypoints(found: Float32Array, size: Size, limit: number): Float32Array<ArrayBuffer> {
  const count = found.length / 4;
  const cellOf = (i: number): number =>
    Math.floor((CELLS_ACROSS * found[4 * i]) / size.width) +
    CELLS_ACROSS * Math.floor((CELLS_ACROSS * found[4 * i + 1]) / size.height);
  const busyness = new Float64Array(CELLS_ACROSS ** 2);
  for (let i = 0; i < count; i++) busyness[cellOf(i)] += found[4 * i + 3];
  const merits = new Float32Array(count);
  for (let i = 0; i < count; i++) merits[i] = found[4 * i + 3] * Math.sqrt(found[4 * i + 2] / busyness[cellOf(i)]);

  const least = count > limit ? merits.toSorted()[count - limit] : 0;
  const order: number[] = [];
  for (let i = 0; i < count; i++) if (merits[i] >= least) order.push(i);
  // The GPU lists them in any order, and may reach one from two sides.
  const compare = (a: number, b: number): number =>
    merits[b] - merits[a] || found[4 * a] - found[4 * b] || found[4 * a + 1] - found[4 * b + 1];
  const distinct = order.sort(compare).filter((i, place) => place === 0 || compare(order[place - 1], i) !== 0);
  const chosen = new Float32Array(4 * Math.min(limit, distinct.length));
  for (let i = 0; i < chosen.length; i++) chosen[i] = found[4 * distinct[i >> 2] + (i & 3)];
  return chosen;
}
