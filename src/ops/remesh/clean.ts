import type { TriangleMesh } from '../../geometry/mesh.ts';
import { TripleSet } from './triple-set.ts';

export function triangleArea(positions: Float32Array, a: number, b: number, c: number): number {
  const ux = positions[3 * b] - positions[3 * a];
  const uy = positions[3 * b + 1] - positions[3 * a + 1];
  const uz = positions[3 * b + 2] - positions[3 * a + 2];
  const vx = positions[3 * c] - positions[3 * a];
  const vy = positions[3 * c + 1] - positions[3 * a + 1];
  const vz = positions[3 * c + 2] - positions[3 * a + 2];
  return Math.sqrt((uy * vz - uz * vy) ** 2 + (uz * vx - ux * vz) ** 2 + (ux * vy - uy * vx) ** 2) / 2;
}

export interface CleanMesh {
  readonly mesh: TriangleMesh;
  /** Triangles left out for a vertex that is not finite. */
  readonly notFinite: number;
  readonly area: number;
}

/**
 * Merges equal positions, and drops unused vertices and the triangles that repeat a vertex or another triangle. Those
 * with three distinct vertices in a line stay, since they seal T-junctions.
 */
export function cleanMesh({ positions, indices }: TriangleMesh): CleanMesh {
  // Adding zero turns -0 into 0.
  const bits = new Int32Array(positions.map((value) => value + 0).buffer);
  const vertices = new TripleSet(positions.length / 3);
  const merged = new Int32Array(positions.length / 3).fill(-1);
  const mergedOf = (vertex: number): number =>
    merged[vertex] >= 0
      ? merged[vertex]
      : (merged[vertex] = vertices.add(bits[3 * vertex], bits[3 * vertex + 1], bits[3 * vertex + 2]));
  const coincide = (a: number, b: number): boolean =>
    bits[3 * a] === bits[3 * b] && bits[3 * a + 1] === bits[3 * b + 1] && bits[3 * a + 2] === bits[3 * b + 2];

  const seen = new TripleSet(indices.length / 3);
  const kept = new Uint32Array(indices.length);
  let [length, notFinite, area] = [0, 0, 0];
  for (let i = 0; i < indices.length; i += 3) {
    const [p, q, r] = [indices[i], indices[i + 1], indices[i + 2]];
    const ownArea = triangleArea(positions, p, q, r);
    if (!Number.isFinite(ownArea)) notFinite++;
    if (!Number.isFinite(ownArea) || coincide(p, q) || coincide(q, r) || coincide(r, p)) continue;
    const [a, b, c] = [mergedOf(p), mergedOf(q), mergedOf(r)];
    const [low, high] = [Math.min(a, b, c), Math.max(a, b, c)];
    if (!seen.addNew(low, a + b + c - low - high, high)) continue;
    kept[length++] = a;
    kept[length++] = b;
    kept[length++] = c;
    area += ownArea;
  }
  const unique = new Float32Array(vertices.words.slice(0, 3 * vertices.size).buffer);
  return { mesh: { positions: unique, indices: kept.slice(0, length) }, notFinite, area };
}
