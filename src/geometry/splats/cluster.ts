/**
 * Vector quantisation by splitting: the clusters with the most weighted error are cut in two by 2-means, round after
 * round. That takes time in the logarithm of the palette's size, where Lloyd's method takes it in the size itself.
 * `engine/quantise/cluster.ts` does the same on the GPU.
 */

import { sequence } from '../maths/arrays.ts';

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
  readonly error: number;
  /** The member farthest from the first, by weight. */
  readonly farthest: number;
}

/** The points, their order, and scratch, since clusters are many and mostly small. */
interface Work extends Weighted {
  readonly members: Uint32Array;
  /** Two rows. */
  readonly sums: Float64Array;
  readonly normal: Float64Array;
}

/** How many members of a large cluster decide where it is cut, and in how many steps of 2-means. */
export const CUT_SAMPLES = 192;
export const CUT_STEPS = 4;
/** The share of the clusters that a round may split. */
const GROWTH = 0.2;
/** Until there are this share of the wanted clusters, a round splits them all. Nearly all would be split later anyway. */
const DOUBLING_SHARE = 1 / 64;

/** Sorts `clusters`, the worst first, and gives how many of them the next round splits. */
export function nextSplits(clusters: { readonly error: number }[], most: number): number {
  clusters.sort((a, b) => b.error - a.error);
  const growth = clusters.length < DOUBLING_SHARE * most ? 1 : GROWTH;
  let quota = Math.min(most - clusters.length, Math.ceil(growth * clusters.length));
  while (quota > 0 && clusters[quota - 1].error === 0) quota--;
  return quota;
}

/** Leaves the mean, less the first member, in `sums`. Counted from there, equal rows have no error at all. */
function measure({ rows, width, weights, members, sums }: Work, start: number, end: number): Cluster {
  const first = members[start] * width;
  sums.fill(0);
  let total = 0;
  let error = 0;
  let most = 0;
  let farthest = members[start];
  for (let i = start; i < end; i++) {
    const weight = weights[members[i]];
    let squares = 0;
    for (let k = 0, at = members[i] * width; k < width && i > start; k++) {
      const offset = rows[at + k] - rows[first + k];
      sums[k] += weight * offset;
      squares += offset * offset;
    }
    total += weight;
    error += weight * squares;
    if (weight * squares <= most) continue;
    most = weight * squares;
    farthest = members[i];
  }
  for (let k = 0; k < width; k++) {
    sums[k] /= total;
    error -= total * sums[k] * sums[k];
  }
  return { start, end, error: Math.max(0, error), farthest };
}

function along(rows: Float32Array, at: number, normal: Float64Array): number {
  let sum = 0;
  for (let k = 0; k < normal.length; k++) sum += rows[at + k] * normal[k];
  return sum;
}

/** Sets `normal` to that of the plane between the two halves, and returns the plane's place along it. */
function findPlane({ rows, width, weights, members, sums, normal }: Work, { start, end, farthest }: Cluster): number {
  for (let k = 0; k < width; k++) normal[k] = rows[farthest * width + k] - rows[members[start] * width + k];
  const stride = Math.ceil((end - start) / CUT_SAMPLES);
  let offset = 0;
  for (let i = start; i < end; i += stride) offset += along(rows, members[i] * width, normal);
  offset /= Math.ceil((end - start) / stride);
  for (let step = 0, before = 0; step < CUT_STEPS && end - start > 2; step++) {
    sums.fill(0);
    let low = 0;
    let high = 0;
    for (let i = start + (step % stride); i < end; i += stride) {
      const at = members[i] * width;
      const weight = weights[members[i]];
      const side = along(rows, at, normal) > offset ? width : 0;
      if (side > 0) high += weight;
      else low += weight;
      for (let k = 0; k < width; k++) sums[side + k] += weight * rows[at + k];
    }
    if (low === 0 || high === 0 || (low === before && stride === 1)) break;
    before = low;
    offset = 0;
    for (let k = 0; k < width; k++) {
      normal[k] = sums[width + k] / high - sums[k] / low;
      offset += (normal[k] * (sums[width + k] / high + sums[k] / low)) / 2;
    }
  }
  return offset;
}

function split(work: Work, cluster: Cluster): Cluster[] {
  const { rows, width, members, normal } = work;
  const offset = findPlane(work, cluster);
  const { start, end } = cluster;
  let cut = start;
  for (let i = start; i < end; i++) {
    const member = members[i];
    if (along(rows, member * width, normal) > offset) continue;
    members[i] = members[cut];
    members[cut++] = member;
  }
  // The samples of a large cluster can all be equal, and so can the rows but for their rounding.
  if (cut === start || cut === end) cut = (start + end) >> 1;
  return [measure(work, start, cut), measure(work, cut, end)];
}

/** At most `most` clusters, fewer if the rows have fewer values. Similar clusters get nearby labels. */
export function cluster(points: Weighted, most: number, onProgress?: (share: number) => void): Clusters {
  const { rows, width } = points;
  const members = sequence(points.weights.length);
  const work: Work = { ...points, members, sums: new Float64Array(2 * width), normal: new Float64Array(width) };
  const clusters = [measure(work, 0, members.length)];
  for (let quota; (quota = nextSplits(clusters, most)) > 0;) {
    onProgress?.(Math.log(clusters.length) / Math.log(most));
    for (let rank = 0; rank < quota; rank++) {
      const [low, high] = split(work, clusters[rank]);
      clusters[rank] = low;
      clusters.push(high);
    }
  }
  clusters.sort((a, b) => a.start - b.start);
  const [centroids, labels] = [new Float32Array(clusters.length * width), new Uint32Array(members.length)];
  clusters.forEach(({ start, end }, label) => {
    measure(work, start, end);
    for (let k = 0; k < width; k++) centroids[label * width + k] = rows[members[start] * width + k] + work.sums[k];
    for (let i = start; i < end; i++) labels[members[i]] = label;
  });
  return { centroids, labels };
}
