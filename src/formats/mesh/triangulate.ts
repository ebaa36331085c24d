import earcut from 'earcut';
import { gather } from '../../geometry/maths/arrays.ts';
import { checkCount, MAX_POLYGON_CORNERS, MAX_TRIANGLES } from '../limits.ts';

type Positions = Float32Array | Float64Array;

/** Writes the polygon's corners as x, y pairs, counter-clockwise, seen along the largest axis of its Newell normal. */
function flatten(positions: Positions, vertices: Uint32Array, first: number, size: number, flat: Float64Array): void {
  const start = 3 * vertices[first];
  let [axis, largest] = [0, 0];
  for (let candidate = 0; candidate < 3; candidate++) {
    const u = (candidate + 1) % 3;
    const v = (candidate + 2) % 3;
    let area = 0;
    for (let i = first + 2; i < first + size; i++) {
      const a = 3 * vertices[i - 1];
      const b = 3 * vertices[i];
      area +=
        (positions[a + u] - positions[start + u]) * (positions[b + v] - positions[start + v]) -
        (positions[a + v] - positions[start + v]) * (positions[b + u] - positions[start + u]);
    }
    if (Math.abs(area) > Math.abs(largest)) [axis, largest] = [candidate, area];
  }
  const u = (axis + (largest < 0 ? 2 : 1)) % 3;
  const v = (axis + (largest < 0 ? 1 : 2)) % 3;
  for (let i = 0; i < size; i++) {
    flat[2 * i] = positions[3 * vertices[first + i] + u] - positions[start + u];
    flat[2 * i + 1] = positions[3 * vertices[first + i] + v] - positions[start + v];
  }
}

/** Positive where a, b, c run counter-clockwise. */
function turn(flat: Float64Array, a: number, b: number, c: number): number {
  return (
    (flat[2 * b] - flat[2 * a]) * (flat[2 * c + 1] - flat[2 * a + 1]) -
    (flat[2 * b + 1] - flat[2 * a + 1]) * (flat[2 * c] - flat[2 * a])
  );
}

/**
 * Exactly `size - 2` triangles that use each side of the polygon once, in its own direction, and so meet its neighbours.
 * They include the `ears`. Ear clipping alone passes over corners that line up, coincide or cross in the flattened
 * outline, although in space they need not.
 */
function completed(ears: readonly number[], size: number): number[] {
  // In the polygon's order, a triangle has a first, a middle and a last corner. It spans the chord from first to last.
  const startingAt = Array.from({ length: size }, (): [middle: number, last: number][] => []);
  for (let i = 0; i < ears.length; i += 3) {
    const [first, middle, last] = ears.slice(i, i + 3).sort((a, b) => a - b);
    if (first < middle && middle < last) startingAt[first].push([middle, last]);
  }
  for (const spans of startingAt) spans.sort((a, b) => a[1] - b[1]);
  const corners: number[] = [];
  const chords = [[0, size - 1]];
  for (const [first, last] of chords) {
    if (last - first < 2) continue;
    const spans = startingAt[first];
    while (spans.length > 0 && spans.at(-1)![1] > last) spans.pop();
    // Where no ear spans this chord, a new triangle reaches to the longest one that starts with it.
    const [middle, end] = spans.at(-1) ?? [first + 1, last];
    const apex = end === last ? middle : end;
    corners.push(first, apex, last);
    chords.push([first, apex], [apex, last]);
  }
  return corners;
}

/** Triangles for a polygon that a fan from its first corner would fold over; otherwise none. */
function clipEars(flat: Float64Array, size: number): number[] | undefined {
  let folds = false;
  for (let i = 2; i < size && !folds; i++) folds = turn(flat, 0, i - 1, i) < 0;
  if (!folds) return undefined;
  if (size === 4) return [1, 2, 3, 1, 3, 0];
  checkCount(size, MAX_POLYGON_CORNERS, 'corners in one concave polygon');
  const outline = flat.subarray(0, 2 * size);
  return completed(outline.every(Number.isFinite) ? earcut(outline) : [], size);
}

/**
 * Cuts each polygon of n corners into n - 2 triangles that keep its winding. `vertices` lists the corners of one polygon after another, and
 * `sizes` how many each has. The result indexes `vertices`, so that whatever else a corner has can follow.
 */
export function triangulate(positions: Positions, vertices: Uint32Array, sizes: Uint32Array): Uint32Array {
  let [triangles, largest] = [0, 0];
  for (let i = 0; i < sizes.length; i++) {
    triangles += Math.max(0, sizes[i] - 2);
    largest = Math.max(largest, sizes[i]);
  }
  checkCount(triangles, MAX_TRIANGLES, 'triangles');
  const corners = new Uint32Array(3 * triangles);
  const flat = new Float64Array(2 * largest);
  let length = 0;
  for (let polygon = 0, first = 0; polygon < sizes.length; first += sizes[polygon++]) {
    const size = sizes[polygon];
    if (size > 3) flatten(positions, vertices, first, size, flat);
    const ears = size > 3 ? clipEars(flat, size) : undefined;
    if (ears) for (const corner of ears) corners[length++] = first + corner;
    for (let i = 2; i < size && !ears; i++) {
      corners[length++] = first;
      corners[length++] = first + i - 1;
      corners[length++] = first + i;
    }
  }
  return corners;
}

/** The vertices of `triangulate`'s corners. Where all are triangles already, that is the very list that was given. */
export function triangleVertices(positions: Positions, vertices: Uint32Array, sizes: Uint32Array): Uint32Array {
  let triangles = 0;
  while (triangles < sizes.length && sizes[triangles] === 3) triangles++;
  return triangles === sizes.length ? vertices : gather(vertices, 1, triangulate(positions, vertices, sizes));
}
