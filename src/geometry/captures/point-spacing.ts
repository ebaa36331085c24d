import { sequence } from '../maths/arrays.ts';
import { takeTurns } from '../work/in-spans.ts';

const LEAF_POINTS = 24;
const SAMPLES = 15;
/** The page gets a turn after each branch of about this many points. */
const POINTS_PER_TURN = 8192;

/** Puts those of the points that lie below the middle of their widest axis first, and returns where to cut them. */
function halve(positions: Float64Array, points: Uint32Array): number {
  const sample = new Float64Array(SAMPLES);
  let [axis, middle, widest] = [0, 0, -1];
  for (let along = 0; along < 3; along++) {
    for (let i = 0; i < SAMPLES; i++)
      sample[i] = positions[3 * points[Math.floor((i * points.length) / SAMPLES)] + along];
    sample.sort();
    const spread = sample[SAMPLES - 3] - sample[2];
    if (spread > widest) [axis, middle, widest] = [along, sample[SAMPLES >> 1], spread];
  }
  let below = 0;
  for (let i = 0; i < points.length; i++) {
    const point = points[i];
    if (!(positions[3 * point + axis] < middle)) continue;
    points[i] = points[below];
    points[below++] = point;
  }
  return below > points.length / 16 ? below : points.length >> 1;
}

function measureLeaf(positions: Float64Array, points: Uint32Array, spacing: Float32Array): void {
  for (const point of points) {
    let [first, second, third] = [Infinity, Infinity, Infinity];
    for (const other of points) {
      if (other === point) continue;
      const x = positions[3 * point] - positions[3 * other];
      const y = positions[3 * point + 1] - positions[3 * other + 1];
      const z = positions[3 * point + 2] - positions[3 * other + 2];
      const square = x * x + y * y + z * z;
      third = Math.min(third, Math.max(second, square));
      second = Math.min(second, Math.max(first, square));
      first = Math.min(first, square);
    }
    spacing[point] = Math.sqrt(points.length > 3 ? (first + second + third) / 3 : points.length > 1 ? first : 0);
  }
}

/** The root mean square distance from each point to its nearest three, looked for within a leaf of a k-d tree. */
export async function pointSpacing(positions: Float64Array, signal?: AbortSignal): Promise<Float32Array> {
  const spacing = new Float32Array(positions.length / 3);
  const branches: Uint32Array[] = [sequence(spacing.length)];
  for (let points = branches.pop(); points; points = branches.pop()) {
    if (points.length > POINTS_PER_TURN) await takeTurns(signal);
    if (points.length <= LEAF_POINTS) {
      measureLeaf(positions, points, spacing);
      continue;
    }
    const cut = halve(positions, points);
    branches.push(points.subarray(0, cut), points.subarray(cut));
  }
  return spacing;
}
