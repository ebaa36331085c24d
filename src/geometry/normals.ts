import type { TriangleMesh } from './mesh.ts';

/** For each triangle its normal, as long as twice its area. */
export function areaNormals({ positions, indices }: TriangleMesh): Float64Array {
  const normals = new Float64Array(indices.length);
  for (let first = 0; first < indices.length; first += 3) {
    const a = 3 * indices[first];
    const b = 3 * indices[first + 1];
    const c = 3 * indices[first + 2];
    for (let axis = 0; axis < 3; axis++) {
      const u = (axis + 1) % 3;
      const v = (axis + 2) % 3;
      normals[first + axis] =
        (positions[b + u] - positions[a + u]) * (positions[c + v] - positions[a + v]) -
        (positions[b + v] - positions[a + v]) * (positions[c + u] - positions[a + u]);
    }
  }
  return normals;
}

export const lengthAt = (vectors: ArrayLike<number>, at: number): number =>
  Math.sqrt(vectors[at] ** 2 + vectors[at + 1] ** 2 + vectors[at + 2] ** 2);

export function surfaceArea(mesh: TriangleMesh): number {
  const normals = areaNormals(mesh);
  let area = 0;
  for (let at = 0; at < normals.length; at += 3) area += lengthAt(normals, at) / 2;
  return area;
}

/** Unit normals, weighted by area. A vertex whose triangles have none gets +z. */
export function vertexNormals(mesh: TriangleMesh): Float32Array<ArrayBuffer> {
  const faces = areaNormals(mesh);
  const sums = new Float64Array(mesh.positions.length);
  for (let corner = 0; corner < mesh.indices.length; corner++) {
    for (let axis = 0; axis < 3; axis++) sums[3 * mesh.indices[corner] + axis] += faces[corner - (corner % 3) + axis];
  }
  const normals = new Float32Array(sums.length);
  for (let at = 0; at < sums.length; at += 3) {
    const length = lengthAt(sums, at);
    for (let axis = 0; axis < 3; axis++)
      normals[at + axis] = length > 0 ? sums[at + axis] / length : Number(axis === 2);
  }
  return normals;
}
