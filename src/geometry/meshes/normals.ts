import type { TriangleMesh } from './mesh.ts';

/** Writes the normal of the triangle whose corners start at `first`, as long as twice its area, to `normal`. */
export function setAreaNormal(
  normal: Float64Array,
  { positions: p, indices }: { readonly positions: Float32Array; readonly indices: Uint32Array },
  first: number,
): void {
  const a = 3 * indices[first];
  const b = 3 * indices[first + 1];
  const c = 3 * indices[first + 2];
  normal[0] = (p[b + 1] - p[a + 1]) * (p[c + 2] - p[a + 2]) - (p[b + 2] - p[a + 2]) * (p[c + 1] - p[a + 1]);
  normal[1] = (p[b + 2] - p[a + 2]) * (p[c] - p[a]) - (p[b] - p[a]) * (p[c + 2] - p[a + 2]);
  normal[2] = (p[b] - p[a]) * (p[c + 1] - p[a + 1]) - (p[b + 1] - p[a + 1]) * (p[c] - p[a]);
}

/** Those of all the triangles. */
export function areaNormals(mesh: TriangleMesh): Float64Array {
  const [normals, normal] = [new Float64Array(mesh.indices.length), new Float64Array(3)];
  for (let first = 0; first < normals.length; first += 3) {
    setAreaNormal(normal, mesh, first);
    for (let axis = 0; axis < 3; axis++) normals[first + axis] = normal[axis];
  }
  return normals;
}

export const lengthAt = (vectors: ArrayLike<number>, at: number): number =>
  Math.sqrt(vectors[at] ** 2 + vectors[at + 1] ** 2 + vectors[at + 2] ** 2);

export function triangleArea(positions: Float32Array, a: number, b: number, c: number): number {
  const ux = positions[3 * b] - positions[3 * a];
  const uy = positions[3 * b + 1] - positions[3 * a + 1];
  const uz = positions[3 * b + 2] - positions[3 * a + 2];
  const vx = positions[3 * c] - positions[3 * a];
  const vy = positions[3 * c + 1] - positions[3 * a + 1];
  const vz = positions[3 * c + 2] - positions[3 * a + 2];
  return Math.sqrt((uy * vz - uz * vy) ** 2 + (uz * vx - ux * vz) ** 2 + (ux * vy - uy * vx) ** 2) / 2;
}

export function surfaceArea({ positions, indices }: TriangleMesh): number {
  let area = 0;
  for (let i = 0; i < indices.length; i += 3)
    area += triangleArea(positions, indices[i], indices[i + 1], indices[i + 2]);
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
