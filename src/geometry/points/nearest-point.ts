/** A k-d tree over packed points (Bentley 1975), kept as an order of their indices. */

const LEAF_POINTS = 8;

/** Puts the median along an axis in the middle of `order`, with no greater point before it (Hoare's selection). */
function partition(order: Uint32Array, points: Float32Array, axis: number): void {
  const middle = order.length >> 1;
  for (let low = 0, high = order.length - 1; low < high;) {
    const pivot = points[3 * order[middle] + axis];
    let [left, right] = [low, high];
    while (left <= right) {
      while (points[3 * order[left] + axis] < pivot) left++;
      while (points[3 * order[right] + axis] > pivot) right--;
      if (left > right) break;
      const moved = order[left];
      order[left++] = order[right];
      order[right--] = moved;
    }
    if (right < middle) low = left;
    if (middle < left) high = right;
  }
}

/** The function gives the index of the point nearest to the one at `index` of `queries`. There must be at least one point. */
export function nearestPointFinder(points: Float32Array): (queries: Float32Array, index: number) => number {
  const order = new Uint32Array(points.length / 3).map((_, i) => i);
  const build = (first: number, end: number, axis: number): void => {
    if (end - first <= LEAF_POINTS) return;
    partition(order.subarray(first, end), points, axis);
    const middle = first + ((end - first) >> 1);
    build(first, middle, (axis + 1) % 3);
    build(middle + 1, end, (axis + 1) % 3);
  };
  build(0, order.length, 0);

  const query = new Float64Array(3);
  let [nearest, leastSquared] = [0, Infinity];
  const visit = (point: number): void => {
    const squared =
      (points[3 * point] - query[0]) ** 2 +
      (points[3 * point + 1] - query[1]) ** 2 +
      (points[3 * point + 2] - query[2]) ** 2;
    if (squared >= leastSquared) return;
    nearest = point;
    leastSquared = squared;
  };
  const search = (first: number, end: number, axis: number): void => {
    if (end - first <= LEAF_POINTS) {
      for (let at = first; at < end; at++) visit(order[at]);
      return;
    }
    const middle = first + ((end - first) >> 1);
    const beyond = query[axis] - points[3 * order[middle] + axis];
    visit(order[middle]);
    search(beyond < 0 ? first : middle + 1, beyond < 0 ? middle : end, (axis + 1) % 3);
    if (beyond ** 2 < leastSquared) search(beyond < 0 ? middle + 1 : first, beyond < 0 ? end : middle, (axis + 1) % 3);
  };
  return (queries, index) => {
    for (let axis = 0; axis < 3; axis++) query[axis] = queries[3 * index + axis];
    leastSquared = Infinity;
    search(0, order.length, 0);
    return nearest;
  };
}
