/** The names of KHR_gaussian_splatting. */
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { ShDegree } from '../../geometry/splats/splats.ts';

export const SPLAT_EXTENSION = 'KHR_gaussian_splatting';

/** From the trainers' right, down, forward to glTF's left, up, forward, and back. */
export const GLTF_FROM_TRAINER = mat4.fromColumns([-1, 0, 0], [0, -1, 0], [0, 0, 1], [0, 0, 0]);

/** Without their prefix, in the order of `SplatBlock.sh`. */
export const shAttributes = (degree: ShDegree): string[] =>
  [1, 2, 3]
    .slice(0, degree)
    .flatMap((band) => Array.from({ length: 2 * band + 1 }, (_, index) => `SH_DEGREE_${band}_COEF_${index}`));
