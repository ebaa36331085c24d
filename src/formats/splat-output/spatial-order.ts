import { sequence } from '../../geometry/maths/arrays.ts';

/** Points that are reordered together with their numbers, so that every pass runs straight through memory. */
interface Points {
  readonly xyz: Float32Array;
  readonly order: Uint32Array;
}

function longestAxis({ xyz }: Points, start: number, end: number): number {
  let [longest, length] = [0, -1];
  for (let axis = 0; axis < 3; axis++) {
    let low = Infinity;
    let high = -Infinity;
    for (let at = 3 * start + axis; at < 3 * end; at += 3) {
      if (xyz[at] < low) low = xyz[at];
      if (xyz[at] > high) high = xyz[at];
    }
    if (high - low > length) [longest, length] = [axis, high - low];
  }
  return longest;
}

function swap({ xyz, order }: Points, a: number, b: number): void {
  const number = order[a];
  order[a] = order[b];
  order[b] = number;
  for (let axis = 0; axis < 3; axis++) {
    const value = xyz[3 * a + axis];
    xyz[3 * a + axis] = xyz[3 * b + axis];
    xyz[3 * b + axis] = value;
  }
}

/** Hoare's selection: afterwards no point before `cut` lies further along the axis than one from `cut` on. */
function partitionAt(points: Points, axis: number, start: number, end: number, cut: number): void {
  const { xyz } = points;
  for (let low = start, high = end - 1, seed = cut; low < high;) {
    // A scattered pivot, since sorted and mirrored orders are common and would take quadratic time.
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    const pivot = xyz[3 * (low + Math.floor((seed / 2 ** 32) * (high - low))) + axis];
    let i = low;
    let j = high;
    while (i <= j) {
      while (xyz[3 * i + axis] < pivot) i++;
      while (xyz[3 * j + axis] > pivot) j--;
      if (i <= j) swap(points, i++, j--);
    }
    if (j < cut) low = i;
    if (cut < i) high = j;
  }
}

/** The points in the order of a k-d tree's leaves: each run of `leaf` of them, counted from the first, has a small box. */
export function spatialOrder(
  positions: ArrayLike<number>,
  leaf: number,
  onProgress?: (share: number) => void,
): Uint32Array {
  const count = positions.length / 3;
  const points = { xyz: new Float32Array(positions), order: sequence(count) };
  const split = (start: number, end: number): void => {
    if (end - start <= leaf) return;
    if (end - start > 65536) onProgress?.(start / count);
    const cut = start + leaf * Math.ceil((end - start) / leaf / 2);
    partitionAt(points, longestAxis(points, start, end), start, end, cut);
    split(start, cut);
    split(cut, end);
  };
  split(0, count);
  return points.order;
}
