import { product } from '../../geometry/maths/arrays.ts';
import { FftError } from './errors.ts';

export type FftPrecision = 'single' | 'double';

export const SCALAR_BYTES: Readonly<Record<FftPrecision, number>> = { single: 4, double: 8 };

/** Where the elements of an array lie. The batch is axis 0. */
export interface ArrayLayout {
  readonly kind: 'interleaved' | 'planar' | 'real';
  readonly lengths: readonly number[];
  readonly strides: readonly number[];
  readonly offset: number;
}

export function denseLayout(lengths: readonly number[]): ArrayLayout {
  return {
    kind: 'interleaved',
    lengths,
    strides: lengths.map((_, axis) => product(lengths.slice(axis + 1))),
    offset: 0,
  };
}

/** One more than the largest offset. */
export function extentOf({ lengths, strides, offset }: ArrayLayout): number {
  return lengths.reduce((end, length, axis) => end + (length - 1) * strides[axis], offset + 1);
}

/** Of its buffer, or of each of the two if it is planar. */
export function bytesOf(layout: ArrayLayout, precision: FftPrecision): number {
  return extentOf(layout) * SCALAR_BYTES[precision] * (layout.kind === 'interleaved' ? 2 : 1);
}

export function isInnermost({ lengths, strides }: ArrayLayout, axis: number): boolean {
  return strides.every((stride, other) => lengths[other] === 1 || stride >= strides[axis]);
}

/** Each axis must step over everything that the axes of smaller stride span, or the writes would race. */
export function checkNests(side: string, { lengths, strides }: ArrayLayout): void {
  const axes = lengths.map((count, axis) => ({ count, stride: strides[axis] })).filter(({ count }) => count > 1);
  let span = 1;
  for (const { count, stride } of axes.sort((a, b) => a.stride - b.stride)) {
    if (stride < span) {
      throw new FftError(
        'strides',
        `The FFT's ${side} strides overlap: ${stride} does not clear the ${span} elements within it`,
      );
    }
    span += (count - 1) * stride;
  }
}

/** The real array whose lines along `axis` start where those of `spectrum` do, in the same buffer. */
export function realOverlay(spectrum: ArrayLayout, lengths: readonly number[], axis: number): ArrayLayout {
  const strides = spectrum.strides.map((stride, other) => (other === axis ? 1 : 2 * stride));
  return { kind: 'real', lengths, strides, offset: 2 * spectrum.offset };
}

export function isSameLayout(a: ArrayLayout, b: ArrayLayout): boolean {
  return (
    a.kind === b.kind &&
    a.offset === b.offset &&
    a.lengths.every((length, axis) => length === 1 || a.strides[axis] === b.strides[axis])
  );
}
