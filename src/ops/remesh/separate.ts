import { TripleSet } from './triple-set.ts';

/** Lattice points to a voxel, at least. */
const FINENESS = 256;

/**
 * Moves each vertex to a point of its own on a fine lattice, so that a reader which merges equal positions cannot join
 * two, even after the mesh has been turned or scaled. The step is a power of two, which keeps round coordinates exact.
 */
export function separateVertices(positions: Float32Array, voxelSize: number): Float32Array<ArrayBuffer> {
  let largest = 0;
  for (let i = 0; i < positions.length; i++) largest = Math.max(largest, Math.abs(positions[i]));
  const step = 2 ** Math.floor(Math.log2(Math.max(voxelSize / FINENESS, largest * 2 ** -22)));
  const taken = new TripleSet(positions.length / 3);
  for (let i = 0; i < positions.length; i += 3) {
    const point = [
      Math.round(positions[i] / step),
      Math.round(positions[i + 1] / step),
      Math.round(positions[i + 2] / step),
    ];
    for (let tries = 0; !taken.addNew(point[0], point[1], point[2]); tries++) point[tries % 3]++;
  }
  return new Float32Array(positions.length).map((_, i) => taken.words[i] * step);
}
