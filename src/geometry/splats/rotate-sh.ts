/** Turning the view-dependent colour of splats. */
import * as mat4 from '../maths/mat4.ts';
import { shValueCount, type ShDegree } from './splats.ts';
import * as vec3 from '../maths/vec3.ts';

/** The real spherical harmonics of degrees 1 to 3 at a unit direction, in the trainers' order and signs. */
function harmonics([x, y, z]: vec3.Vec3): number[] {
  const [xx, yy, zz] = [x * x, y * y, z * z];
  const root = (ratio: number): number => Math.sqrt(ratio / Math.PI);
  return [
    -root(3 / 4) * y,
    root(3 / 4) * z,
    -root(3 / 4) * x,
    root(15 / 4) * x * y,
    -root(15 / 4) * y * z,
    root(5 / 16) * (2 * zz - xx - yy),
    -root(15 / 4) * x * z,
    root(15 / 16) * (xx - yy),
    -root(35 / 32) * y * (3 * xx - yy),
    root(105 / 4) * x * y * z,
    -root(21 / 32) * y * (4 * zz - xx - yy),
    root(7 / 16) * z * (2 * zz - 3 * xx - 3 * yy),
    -root(21 / 32) * x * (4 * zz - xx - yy),
    root(105 / 16) * z * (xx - yy),
    -root(35 / 32) * x * (xx - 3 * yy),
  ];
}

const COEFFICIENTS = 15;
const AZIMUTHS = 8;

/** Gauss and Legendre's four heights, times even azimuths: exact on the sphere for a product of two harmonics. */
function* quadrature(): Generator<{ direction: vec3.Vec3; weight: number }> {
  for (const side of [-1, 1]) {
    const height = Math.sqrt(3 / 7 + side * (2 / 7) * Math.sqrt(6 / 5));
    const weight = ((18 - side * Math.sqrt(30)) / 36) * ((2 * Math.PI) / AZIMUTHS);
    const radius = Math.sqrt(1 - height * height);
    for (let i = 0; i < 2 * AZIMUTHS; i++) {
      const angle = (2 * Math.PI * i) / AZIMUTHS;
      const z = i < AZIMUTHS ? height : -height;
      yield { direction: [radius * Math.cos(angle), radius * Math.sin(angle), z], weight };
    }
  }
}

/**
 * The 15 x 15 matrix, by rows, that takes SH coefficients along with a rotation or reflection. Each entry projects a
 * turned harmonic on an unturned one; those of different degrees are zero.
 */
export function shRotation(turn: mat4.Mat4): Float64Array {
  const back = mat4.invert(turn);
  const matrix = new Float64Array(COEFFICIENTS * COEFFICIENTS);
  for (const { direction, weight } of quadrature()) {
    const [after, before] = [harmonics(direction), harmonics(mat4.transformDirection(back, direction))];
    for (let row = 0; row < COEFFICIENTS; row++)
      for (let column = 0; column < COEFFICIENTS; column++)
        matrix[row * COEFFICIENTS + column] += weight * after[row] * before[column];
  }
  return matrix;
}

/** New rows laid out like `SplatBlock.sh`, or like a palette. `rotation` is from `shRotation`. */
export function rotateSh(rows: Float32Array, degree: ShDegree, rotation: Float64Array): Float32Array {
  const turned = new Float32Array(rows.length);
  const width = shValueCount(degree);
  for (let start = 0; start < rows.length && width > 0; start += width) {
    for (let band = 1; band <= degree; band++) {
      const first = band * band - 1;
      const end = first + 2 * band + 1;
      for (let row = first; row < end; row++) {
        let red = 0;
        let green = 0;
        let blue = 0;
        for (let column = first, from = start + 3 * first; column < end; column++, from += 3) {
          const factor = rotation[row * COEFFICIENTS + column];
          red += factor * rows[from];
          green += factor * rows[from + 1];
          blue += factor * rows[from + 2];
        }
        turned[start + 3 * row] = red;
        turned[start + 3 * row + 1] = green;
        turned[start + 3 * row + 2] = blue;
      }
    }
  }
  return turned;
}
