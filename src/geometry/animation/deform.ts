/** Morphing and linear blend skinning on the CPU. `shaders/deform/vertices.wesl` does the same on the GPU. */
import type { Mat4 } from '../maths/mat4.ts';
import type { Influences } from './rig.ts';

/** `base` itself, if nothing is added to it. */
export function morphed(
  base: Float32Array,
  weights: ArrayLike<number>,
  offsetsOf: (target: number) => Float32Array | undefined,
): Float32Array {
  let values = base;
  for (let target = 0; target < weights.length; target++) {
    const offsets = weights[target] ? offsetsOf(target) : undefined;
    if (!offsets) continue;
    if (values === base) values = base.slice();
    for (let at = 0; at < values.length; at++) values[at] += weights[target] * offsets[at];
  }
  return values;
}

/** `w` is 1 for positions and 0 for normals. A vertex without influences takes the last matrix. */
export function skinned(
  values: Float32Array,
  w: 0 | 1,
  influences: Influences | undefined,
  matrices: readonly Mat4[],
): Float64Array {
  const result = new Float64Array(values.length);
  const add = (at: number, m: Mat4, weight: number): void => {
    for (let row = 0; row < 3; row++) {
      result[at + row] +=
        weight * (m[row] * values[at] + m[row + 4] * values[at + 1] + m[row + 8] * values[at + 2] + m[row + 12] * w);
    }
  };
  const { perVertex = 0, joints = [], weights = [] } = influences ?? {};
  for (let vertex = 0; 3 * vertex < values.length; vertex++) {
    const [first, end] = [perVertex * vertex, perVertex * (vertex + 1)];
    // Rounded weights miss 1 by enough to show in coordinates of millions.
    let total = 0;
    for (let at = first; at < end; at++) total += weights[at];
    if (total === 0) add(3 * vertex, matrices.at(-1)!, 1);
    for (let at = first; at < end; at++)
      if (weights[at] > 0) add(3 * vertex, matrices[joints[at]], weights[at] / total);
  }
  return result;
}
