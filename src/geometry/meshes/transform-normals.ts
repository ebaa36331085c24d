import * as mat4 from '../maths/mat4.ts';
import * as vec3 from '../maths/vec3.ts';

/** The normals of a surface that is put through `transform`. It has none if that flattens it. */
export function transformNormals(transform: mat4.Mat4, given?: Float32Array): Float32Array<ArrayBuffer> | undefined {
  const [x, y, z] = [0, 1, 2].map((index) => mat4.column(transform, index));
  const side = Math.sign(mat4.determinant(transform));
  const cofactors = mat4.fromColumns(vec3.cross(y, z), vec3.cross(z, x), vec3.cross(x, y), [0, 0, 0]);
  const normals = side === 0 ? undefined : given?.slice();
  for (let i = 0; normals && 3 * i < normals.length; i++)
    normals.set(vec3.scale(vec3.normalize(mat4.transformDirection(cofactors, vec3.at(normals, i))), side), 3 * i);
  return normals;
}
