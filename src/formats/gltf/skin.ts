import * as mat4 from '../../geometry/mat4.ts';
import type { Accessors } from './accessors.ts';
import { pick } from './check.ts';
import type { Shape } from '../mesh/primitive.ts';
import type { Gltf, GltfPrimitive } from './schema.ts';

/** For each joint, from the mesh as it was bound to the model as the file's nodes pose it. */
export function jointMatrices(
  { joints, inverseBindMatrices }: Gltf['skins'][number],
  modelFromNode: readonly mat4.Mat4[],
  accessors: Accessors,
): mat4.Mat4[] {
  const binds =
    inverseBindMatrices === undefined ? undefined : accessors.floats(inverseBindMatrices, 16, joints.length);
  return joints.map((node, i) =>
    mat4.multiply(pick(modelFromNode, node, 'node'), binds ? [...binds.subarray(16 * i, 16 * i + 16)] : mat4.IDENTITY),
  );
}

/** Linear blend skinning, into model space. */
export function skinShape(
  shape: Shape,
  { attributes }: GltfPrimitive,
  matrices: mat4.Mat4[],
  accessors: Accessors,
): Shape {
  const count = shape.positions.length / 3;
  const sets: { joints: Float32Array; weights: Float32Array }[] = [];
  for (let set = 0; `JOINTS_${set}` in attributes && `WEIGHTS_${set}` in attributes; set++) {
    const [joints, weights] = ['JOINTS', 'WEIGHTS'].map((name) =>
      accessors.floats(attributes[`${name}_${set}`], 4, count),
    );
    sets.push({ joints, weights });
  }
  const positions = Float64Array.from(shape.positions);
  const normals = shape.normals?.slice();
  const blend = new Float64Array(16);
  const apply = (values: Float64Array | Float32Array, at: number, w: number): void => {
    const [x, y, z] = [values[at], values[at + 1], values[at + 2]];
    // Dividing by the last entry, the sum of the weights, mends weights that do not add up to 1.
    for (let row = 0; row < 3; row++) {
      values[at + row] = (blend[row] * x + blend[row + 4] * y + blend[row + 8] * z + blend[row + 12] * w) / blend[15];
    }
  };
  for (let vertex = 0; vertex < count; vertex++) {
    blend.fill(0);
    for (const { joints, weights } of sets) {
      for (let at = 4 * vertex; at < 4 * vertex + 4; at++) {
        if (weights[at] === 0) continue;
        const matrix = pick(matrices, joints[at], 'joint');
        for (let i = 0; i < 16; i++) blend[i] += weights[at] * matrix[i];
      }
    }
    if (blend[15] === 0) continue;
    apply(positions, 3 * vertex, 1);
    if (normals) apply(normals, 3 * vertex, 0);
  }
  return { ...shape, positions, normals };
}
