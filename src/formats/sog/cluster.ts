/**
 * Vector quantisation by splitting: the clusters with the most weighted error are cut in two by 2-means, round after
 * round. That takes time in the logarithm of the palette's size, where Lloyd's method takes it in the size itself.
 */

export interface Weighted {
  /** Rows of `width` values. */
  readonly rows: Float32Array;
  readonly width: number;
  /** Above zero. */
  readonly weights: Float32Array;
}

export interface Clusters {
  readonly centroids: Float32Array;
  readonly labels: Uint32Array;
}

/** A run of `members`. */
interface Cluster {
  readonly start: number;
  readonly end: number;
  readonly mean: Float32Array;
  readonly error: number;
  /** The member that adds most to the error. */
  readonly worst: number;
}

/** How many members of a large cluster decide where it is cut. */
const SAMPLES = 192;
const STEPS = 4;
/** The share of the clusters that a round may split. */
const GROWTH = 0.2;

function measure({ rows, width, weights }: Weighted, members: Uint32Array, start: number, end: number): Cluster {
  const sums = new Float64Array(width);
  let total = 0;
  for (let i = start; i < end; i++) {
    const weight = weights[members[i]];
    total += weight;
    for (let k = 0, at = members[i] * width; k < width; k++) sums[k] += weight * rows[at + k];
  }
  const mean = new Float32Array(width);
  for (let k = 0; k < width; k++) mean[k] = sums[k] / total;
  let [error, most, worst] = [0, 0, members[start]];
  for (let i = start; i < end; i++) {
    let squares = 0;
    for (let k = 0, at = members[i] * width; k < width; k++) squares += (rows[at + k] - mean[k]) ** 2;
    squares *= weights[members[i]];
    error += squares;
    if (squares <= most) continue;
    most = squares;
    worst = members[i];
  }
  return { start, end, mean, error, worst };
}

function along(rows: Float32Array, at: number, normal: Float64Array): number {
  let sum = 0;
  for (let k = 0; k < normal.length; k++) sum += rows[at + k] * normal[k];
  return sum;
}

/** The plane between the two halves. It starts through the mean, facing the worst member. */
function cuttingPlane(
  { rows, width, weights }: Weighted,
  members: Uint32Array,
  { start, end, mean, worst }: Cluster,
): { normal: Float64Array; offset: number } {
  const normal = new Float64Array(width);
  for (let k = 0; k < width; k++) normal[k] = rows[worst * width + k] - mean[k];
  let offset = along(mean, 0, normal);
  const [sums, totals] = [new Float64Array(2 * width), [0, 0]];
  const stride = Math.ceil((end - start) / SAMPLES);
  for (let step = 0; step < STEPS; step++) {
    sums.fill(0);
    totals.fill(0);
    for (let i = start + (step % stride); i < end; i += stride) {
      const [at, weight] = [members[i] * width, weights[members[i]]];
      const side = along(rows, at, normal) > offset ? 1 : 0;
      totals[side] += weight;
      for (let k = 0; k < width; k++) sums[side * width + k] += weight * rows[at + k];
    }
    if (totals[0] === 0 || totals[1] === 0) break;
    offset = 0;
    for (let k = 0; k < width; k++) {
      const [low, high] = [sums[k] / totals[0], sums[width + k] / totals[1]];
      normal[k] = high - low;
      offset += (normal[k] * (low + high)) / 2;
    }
  }
  return { normal, offset };
}

function split(points: Weighted, members: Uint32Array, cluster: Cluster): Cluster[] {
  const { normal, offset } = cuttingPlane(points, members, cluster);
  const { start, end } = cluster;
  let cut = start;
  for (let i = start; i < end; i++) {
    const member = members[i];
    if (along(points.rows, member * points.width, normal) > offset) continue;
    members[i] = members[cut];
    members[cut++] = member;
  }
  if (cut === start || cut === end) return [{ ...cluster, error: 0 }];
  return [measure(points, members, start, cut), measure(points, members, cut, end)];
}

/** At most `most` clusters, fewer if the rows have fewer values. Similar clusters get nearby labels. */
export function cluster(points: Weighted, most: number, onProgress?: (share: number) => void): Clusters {
  const members = new Uint32Array(points.weights.length).map((_, i) => i);
  let clusters = [measure(points, members, 0, members.length)];
  while (clusters.length < most) {
    onProgress?.(Math.log(clusters.length) / Math.log(most));
    clusters.sort((a, b) => b.error - a.error);
    if (clusters[0].error === 0) break;
    const quota = Math.min(most - clusters.length, Math.ceil(GROWTH * clusters.length));
    clusters = clusters.flatMap((each, rank) => (rank < quota && each.error > 0 ? split(points, members, each) : each));
  }
  clusters.sort((a, b) => a.start - b.start);
  const [centroids, labels] = [new Float32Array(clusters.length * points.width), new Uint32Array(members.length)];
  clusters.forEach(({ start, end, mean }, label) => {
    centroids.set(mean, label * points.width);
    for (let i = start; i < end; i++) labels[members[i]] = label;
  });
  return { centroids, labels };
}
