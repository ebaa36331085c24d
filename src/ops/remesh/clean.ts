import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { triangleArea } from '../../geometry/meshes/normals.ts';
import { firstAtSamePosition } from '../../geometry/meshes/topology.ts';
import { TripleSet } from './triple-set.ts';

/** Numbers the vertices in the order of their first use. */
export function withoutUnusedVertices({ positions, indices }: TriangleMesh): TriangleMesh {
  const newFromOld = new Int32Array(positions.length / 3).fill(-1);
  const used = new Float32Array(positions.length);
  let count = 0;
  const renumbered = new Uint32Array(indices.length);
  for (let corner = 0; corner < indices.length; corner++) {
    const old = indices[corner];
    if (newFromOld[old] < 0) {
      for (let axis = 0; axis < 3; axis++) used[3 * count + axis] = positions[3 * old + axis];
      newFromOld[old] = count++;
    }
    renumbered[corner] = newFromOld[old];
  }
  return { positions: used.slice(0, 3 * count), indices: renumbered };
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
  const firsts = firstAtSamePosition(positions);
  const seen = new TripleSet(indices.length / 3);
  const kept = new Uint32Array(indices.length);
  let [length, notFinite, area] = [0, 0, 0];
  for (let i = 0; i < indices.length; i += 3) {
    const a = firsts[indices[i]];
    const b = firsts[indices[i + 1]];
    const c = firsts[indices[i + 2]];
    const low = Math.min(a, b, c);
    const high = Math.max(a, b, c);
    const ownArea = triangleArea(positions, a, b, c);
    if (!Number.isFinite(ownArea)) notFinite++;
    else if (a !== b && b !== c && c !== a && seen.addNew(low, a + b + c - low - high, high)) {
      kept[length++] = a;
      kept[length++] = b;
      kept[length++] = c;
      area += ownArea;
    }
  }
  return { mesh: withoutUnusedVertices({ positions, indices: kept.subarray(0, length) }), notFinite, area };
}
