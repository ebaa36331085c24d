import { upperMedian } from '../../geometry/maths/arrays.ts';
import { triangleArea } from '../../geometry/meshes/normals.ts';

/** The exact method is cubic in the number of vertices. */
const MAX_EXACT = 64;
/** Among spans of equal area, as all are on a flat loop, it prefers short edges to slivers. */
const LENGTH_WEIGHT = 0.001;

/** Cuts off the smaller of a loop's ears, no two of them neighbours. Returns the rest of the loop. */
function clipEars(positions: Float32Array, loop: readonly number[], triangles: number[]): number[] {
  const ear = (i: number): [number, number, number] => [loop.at(i - 1)!, loop[i], loop[(i + 1) % loop.length]];
  const areas = loop.map((_, i) => triangleArea(positions, ...ear(i)));
  const median = upperMedian(areas);
  const rest = [loop[0]];
  for (let i = 1; i < loop.length; i++) {
    if (areas[i] <= median && rest.at(-1) === loop[i - 1]) triangles.push(...ear(i));
    else rest.push(loop[i]);
  }
  return rest;
}

/** Triangles of least area between the vertices of a loop, which need not be flat or convex. */
export function spanLoop(positions: Float32Array, vertices: readonly number[]): number[] {
  const triangles: number[] = [];
  let loop = vertices;
  while (loop.length > MAX_EXACT) loop = clipEars(positions, loop, triangles);

  // By dynamic programming: the best span of the chain from `first` to `last` has some apex over their chord.
  const size = loop.length;
  const costs = new Float64Array(size * size);
  const apexes = new Uint8Array(size * size);
  for (let width = 2; width < size; width++) {
    for (let first = 0, last = width; last < size; first++, last++) {
      let best = Infinity;
      for (let apex = first + 1; apex < last; apex++) {
        const area = triangleArea(positions, loop[first], loop[apex], loop[last]);
        const cost = area + costs[first * size + apex] + costs[apex * size + last];
        if (cost >= best) continue;
        best = cost;
        apexes[first * size + last] = apex;
      }
      for (let axis = 0; axis < 3; axis++)
        best += LENGTH_WEIGHT * (positions[3 * loop[first] + axis] - positions[3 * loop[last] + axis]) ** 2;
      costs[first * size + last] = best;
    }
  }
  const collect = (first: number, last: number): void => {
    if (last - first < 2) return;
    const apex = apexes[first * size + last];
    triangles.push(loop[first], loop[apex], loop[last]);
    collect(first, apex);
    collect(apex, last);
  };
  collect(0, size - 1);
  return triangles;
}
