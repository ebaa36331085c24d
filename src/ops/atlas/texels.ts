/** Which point of the surface each texel of an atlas shows. */
import { PROBE_FLOATS } from '../../geometry/looks/appearance.ts';
import type { Atlas } from './unwrap.ts';

export const UNUSED = -1;
/** In texels: as far as a bilinear filter reads beyond a chart. */
const MARGIN = 1.5;

/** Writes the corners' weights at the triangle's point nearest to a texel's centre, and returns how far that is, squared. */
function nearestWeights({ uvs, indices, side }: Atlas, triangle: number, texel: number, weights: Float64Array): number {
  const x = ((texel % side) + 0.5) / side;
  const y = (Math.floor(texel / side) + 0.5) / side;
  let [nearest, nearestEdge, nearestShare, sum] = [Infinity, 0, 0, 0];
  for (let edge = 0; edge < 3; edge++) {
    const from = 2 * indices[3 * triangle + edge];
    const to = 2 * indices[3 * triangle + ((edge + 1) % 3)];
    const ex = uvs[to] - uvs[from];
    const ey = uvs[to + 1] - uvs[from + 1];
    const px = x - uvs[from];
    const py = y - uvs[from + 1];
    sum += weights[(edge + 2) % 3] = ex * py - ey * px;
    const share = Math.max(0, Math.min(1, (px * ex + py * ey) / (ex * ex + ey * ey || 1)));
    const distance = (px - share * ex) ** 2 + (py - share * ey) ** 2;
    if (distance >= nearest) continue;
    nearest = distance;
    nearestEdge = edge;
    nearestShare = share;
  }
  for (let corner = 0; corner < 3; corner++) weights[corner] /= sum;
  if (weights[0] > 0 && weights[1] > 0 && weights[2] > 0 && sum !== 0) return 0;
  weights[nearestEdge] = 1 - nearestShare;
  weights[(nearestEdge + 1) % 3] = nearestShare;
  weights[(nearestEdge + 2) % 3] = 0;
  return nearest * side * side;
}

/** For each texel, by rows, the triangle that covers it or is nearest within the margin; or `UNUSED`. */
export function assignTexels(atlas: Atlas): Int32Array<ArrayBuffer> {
  const { uvs, indices, side } = atlas;
  const triangleOfTexel = new Int32Array(side * side).fill(UNUSED);
  const distances = new Float32Array(side * side).fill(MARGIN ** 2);
  const weights = new Float64Array(3);
  for (let triangle = 0; 3 * triangle < indices.length; triangle++) {
    const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
      const along = [0, 1, 2].map((corner) => side * uvs[2 * indices[3 * triangle + corner] + axis] - 0.5);
      return [Math.max(0, Math.ceil(Math.min(...along) - MARGIN)), Math.min(side - 1, Math.max(...along) + MARGIN)];
    });
    for (let y = top; y <= bottom; y++) {
      for (let texel = y * side + left; texel <= y * side + right; texel++) {
        if (distances[texel] === 0) continue;
        const distance = nearestWeights(atlas, triangle, texel, weights);
        if (distance >= distances[texel]) continue;
        distances[texel] = distance;
        triangleOfTexel[texel] = triangle;
      }
    }
  }
  return triangleOfTexel;
}

/** Visits the texels in use, in order, with the position and the unit normal there. */
export function forEachTexel(
  atlas: Atlas,
  triangleOfTexel: Int32Array,
  visit: (probe: Float64Array, index: number, texel: number) => void,
): void {
  const { positions, normals, indices } = atlas;
  const [weights, probe] = [new Float64Array(3), new Float64Array(PROBE_FLOATS)];
  for (let texel = 0, index = 0; texel < triangleOfTexel.length; texel++) {
    const triangle = triangleOfTexel[texel];
    if (triangle === UNUSED) continue;
    nearestWeights(atlas, triangle, texel, weights);
    const a = 3 * indices[3 * triangle];
    const b = 3 * indices[3 * triangle + 1];
    const c = 3 * indices[3 * triangle + 2];
    for (let i = 0; i < 3; i++) {
      probe[i] = weights[0] * positions[a + i] + weights[1] * positions[b + i] + weights[2] * positions[c + i];
      probe[3 + i] = weights[0] * normals[a + i] + weights[1] * normals[b + i] + weights[2] * normals[c + i];
    }
    const length = Math.sqrt(probe[3] ** 2 + probe[4] ** 2 + probe[5] ** 2) || 1;
    for (let i = 3; i < 6; i++) probe[i] /= length;
    visit(probe, index++, texel);
  }
}

/** For every texel, the index of the nearest one in use. That pads the charts, so that no mip level shows a gap. */
export function nearestInUse(triangleOfTexel: Int32Array, side: number): Int32Array {
  const nearest = new Int32Array(triangleOfTexel.length).fill(UNUSED);
  const queue = new Uint32Array(triangleOfTexel.length);
  let end = 0;
  const reach = (texel: number, index: number): void => {
    if (nearest[texel] !== UNUSED) return;
    nearest[texel] = index;
    queue[end++] = texel;
  };
  for (let texel = 0; texel < nearest.length; texel++) if (triangleOfTexel[texel] !== UNUSED) reach(texel, end);
  for (let at = 0; at < end; at++) {
    const texel = queue[at];
    if (texel % side > 0) reach(texel - 1, nearest[texel]);
    if (texel % side < side - 1) reach(texel + 1, nearest[texel]);
    if (texel >= side) reach(texel - side, nearest[texel]);
    if (texel + side < nearest.length) reach(texel + side, nearest[texel]);
  }
  return nearest;
}
