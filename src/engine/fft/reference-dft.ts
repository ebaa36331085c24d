import { product } from '../../geometry/maths/arrays.ts';

/**
 * The DFT of interleaved complex numbers by its definition, in float64, one axis after another: what tests hold the
 * kernels to, and the self-test of double precision. It is unscaled, and `values` may hold a batch.
 */
export function referenceDft(
  values: ArrayLike<number>,
  lengths: readonly number[],
  sign: -1 | 1 = -1,
  axes: readonly number[] = [...lengths.keys()],
): Float64Array {
  let from = Float64Array.from(values);
  for (const axis of axes) {
    const length = lengths[axis];
    const stride = product(lengths.slice(axis + 1));
    const cos = Float64Array.from({ length }, (_, n) => Math.cos((2 * Math.PI * n) / length));
    const sin = Float64Array.from({ length }, (_, n) => sign * Math.sin((2 * Math.PI * n) / length));
    const to = new Float64Array(from.length);
    for (let element = 0; element < from.length / 2; element++) {
      const k = Math.floor(element / stride) % length;
      let real = 0;
      let imaginary = 0;
      for (let n = 0, root = 0, at = 2 * (element - k * stride); n < length; n++, at += 2 * stride) {
        real += from[at] * cos[root] - from[at + 1] * sin[root];
        imaginary += from[at] * sin[root] + from[at + 1] * cos[root];
        root += root + k < length ? k : k - length;
      }
      to[2 * element] = real;
      to[2 * element + 1] = imaginary;
    }
    from = to;
  }
  return from;
}

export function relativeL2Error(actual: ArrayLike<number>, expected: ArrayLike<number>): number {
  let [error, norm] = [0, 0];
  for (let i = 0; i < expected.length; i++) {
    error += (actual[i] - expected[i]) ** 2;
    norm += expected[i] ** 2;
  }
  return Math.sqrt(error / norm);
}
