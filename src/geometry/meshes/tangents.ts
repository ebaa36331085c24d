import type { TriangleMesh } from './mesh.ts';
import * as vec3 from '../maths/vec3.ts';
import type { Vec3 } from '../maths/vec3.ts';

/**
 * glTF's tangents: for each vertex the unit vector across its normal in which u grows, and then the sign that makes
 * the normal's cross product with it point up the texture.
 */
export function vertexTangents(
  { positions, indices }: TriangleMesh,
  normals: Float32Array,
  uvs: Float32Array,
): Float32Array<ArrayBuffer> {
  const [rights, ups] = [new Float32Array(positions.length), new Float32Array(positions.length)];
  for (let first = 0; first < indices.length; first += 3) {
    const [a, b, c] = indices.subarray(first, first + 3);
    const [toB, toC] = [b, c].map((corner) => vec3.subtract(vec3.at(positions, corner), vec3.at(positions, a)));
    const [[ub, vb], [uc, vc]] = [b, c].map((corner) => [0, 1].map((i) => uvs[2 * corner + i] - uvs[2 * a + i]));
    const along = (ofB: number, ofC: number): Vec3 =>
      vec3.scale(vec3.normalize(vec3.add(vec3.scale(toB, ofB), vec3.scale(toC, ofC))), Math.sign(ub * vc - uc * vb));
    // v runs down the texture.
    const [right, up] = [along(vc, -vb), along(uc, -ub)];
    for (const corner of [a, b, c]) {
      rights.set(vec3.add(vec3.at(rights, corner), right), 3 * corner);
      ups.set(vec3.add(vec3.at(ups, corner), up), 3 * corner);
    }
  }
  const tangents = new Float32Array((4 * positions.length) / 3);
  for (let vertex = 0; 3 * vertex < positions.length; vertex++) {
    const normal = vec3.at(normals, vertex);
    // Where the texture coordinates give no direction, any will do.
    const candidates: Vec3[] = [vec3.at(rights, vertex), [1, 0, 0], [0, 1, 0]];
    const across = candidates.map((each) => vec3.cross(normal, each)).find((each) => vec3.length(each) > 1e-3)!;
    const side = vec3.dot(across, vec3.at(ups, vertex)) < 0 ? -1 : 1;
    tangents.set([...vec3.normalize(vec3.cross(across, normal)), side], 4 * vertex);
  }
  return tangents;
}
