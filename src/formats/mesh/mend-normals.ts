import type { Primitive } from '../../geometry/meshes/mesh.ts';
import { lengthAt, setAreaNormal } from '../../geometry/meshes/normals.ts';

/** Makes them unit length, and zero where that cannot be done. Returns how many are zero. */
function normalizeAll(normals: Float32Array): number {
  let unusable = 0;
  for (let at = 0; at < normals.length; at += 3) {
    const length = lengthAt(normals, at);
    const usable = length > 0 && length < Infinity;
    for (let i = at; i < at + 3; i++) normals[i] = usable ? normals[i] / length : 0;
    if (!usable) unusable++;
  }
  return unusable;
}

/** Gives vertices with a zero normal the sum of their triangles' normals. */
function fillMissingNormals(normals: Float32Array, positions: Float32Array, indices: Uint32Array): void {
  const [mesh, sums, normal] = [{ positions, indices }, new Float32Array(normals.length), new Float64Array(3)];
  for (let first = 0; first < indices.length; first += 3) {
    setAreaNormal(normal, mesh, first);
    for (let corner = first; corner < first + 3; corner++) {
      for (let axis = 0; axis < 3; axis++) sums[3 * indices[corner] + axis] += normal[axis];
    }
  }
  normalizeAll(sums);
  const isZero = (values: Float32Array, at: number): boolean => !(values[at] || values[at + 1] || values[at + 2]);
  for (let at = 0; at < normals.length; at += 3) {
    if (isZero(normals, at)) normals.set(isZero(sums, at) ? [0, 0, 1] : sums.subarray(at, at + 3), at);
  }
}

/** Changes them in place. Nothing, if none has a direction. */
export function mendedNormals<T extends Float32Array>(
  normals: T,
  { kind, positions, indices }: Pick<Primitive, 'kind' | 'positions' | 'indices'>,
): T | undefined {
  const unusable = normalizeAll(normals);
  if (3 * unusable === normals.length) return undefined;
  if (unusable > 0) fillMissingNormals(normals, positions, kind === 'triangles' ? indices : new Uint32Array(0));
  return normals;
}
