import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { triangleArea } from '../../geometry/meshes/normals.ts';
import { TripleSet } from './triple-set.ts';

/** Lattice points to a voxel, at least. */
const FINENESS = 256;

/**
 * Moves each vertex to a point of its own on a fine lattice, with no triangle's three in a line. A reader that merges
 * equal positions or drops triangles without area then finds nothing to do, even after the mesh is turned or scaled.
 * The step is a power of two, which keeps round coordinates exact.
 */
export function settleOnLattice({ positions, indices }: TriangleMesh, voxelSize: number): TriangleMesh {
  let largest = 0;
  for (let i = 0; i < positions.length; i++) largest = Math.max(largest, Math.abs(positions[i]));
  const step = 2 ** Math.floor(Math.log2(Math.max(voxelSize / FINENESS, largest * 2 ** -22)));
  const points = positions.map((value) => Math.round(value / step));
  const count = points.length / 3;
  // Far more than are ever needed; the limit only makes the loop below end for certain.
  let movesLeft = 64 + (count >> 3);
  const taken = new TripleSet(count + movesLeft);
  const claim = (vertex: number, firstAxis: number): void => {
    for (
      let axis = firstAxis;
      !taken.addNew(points[3 * vertex], points[3 * vertex + 1], points[3 * vertex + 2]);
      axis++
    )
      points[3 * vertex + (axis % 3)]++;
  };
  for (let vertex = 0; vertex < count; vertex++) claim(vertex, 0);

  for (let pass = 0, before = -1; movesLeft !== before; pass++) {
    before = movesLeft;
    for (let i = 0; i < indices.length && movesLeft > 0; i += 3) {
      if (triangleArea(points, indices[i], indices[i + 1], indices[i + 2]) > 0) continue;
      claim(indices[i], pass);
      movesLeft--;
    }
  }
  return { positions: points.map((value) => value * step), indices };
}
