import { GpuError } from '../gpu/errors.ts';
import { isSmooth } from './factors.ts';

/** Where the elements of an array lie, counted in complex numbers. */
export interface FftLayout {
  /** One for each length. */
  readonly strides: readonly number[];
  readonly batchStride: number;
  readonly offset: number;
}

/** An out-of-place transform of interleaved complex f32, with NumPy's signs. */
export interface FftProblem {
  /** One to three, slowest axis first: `[height, width]`. */
  readonly lengths: readonly number[];
  readonly batch?: number;
  /** By default forward. */
  readonly direction?: 'forward' | 'inverse';
  /** Multiplies the result. By default 1 forward, and one over the number of points for the inverse. */
  readonly scale?: number;
  /** What is left out is as for a dense array. */
  readonly input?: Partial<FftLayout>;
  readonly output?: Partial<FftLayout>;
  /**
   * WGSL that replaces the input buffer. It declares `fn load(offset: u32) -> vec2f`, which is called once for each
   * element with its offset in the input layout, and any bindings in `@group(1)`. Names that start `fft_` are taken.
   */
  readonly load?: string;
  /** Likewise for the output buffer: `fn store(offset: u32, value: vec2f)`, with bindings in `@group(2)`. */
  readonly store?: string;
}

/** A valid problem with its defaults filled in. */
export interface CheckedProblem extends Pick<FftProblem, 'lengths' | 'load' | 'store'> {
  readonly batch: number;
  /** Of the exponent. */
  readonly sign: -1 | 1;
  readonly scale: number;
  readonly input: FftLayout;
  readonly output: FftLayout;
}

export type FftFault = 'length' | 'scale' | 'strides' | 'too-large' | 'buffer' | 'callback';

/** A transform that cannot be planned or run as asked. */
export class FftError extends GpuError {
  override name = 'FftError';
  readonly reason: FftFault;

  constructor(reason: FftFault, message: string, options?: ErrorOptions) {
    super(message, options);
    this.reason = reason;
  }
}

export const COMPLEX_BYTES = 8;

/** Kernels count in u32. */
const MAX_ELEMENTS = 2 ** 31;

const isWhole = (value: number, least: number): boolean => Number.isSafeInteger(value) && value >= least;

export const product = (factors: readonly number[]): number => factors.reduce((all, factor) => all * factor, 1);

export function denseLayout(lengths: readonly number[]): FftLayout {
  return {
    strides: lengths.map((_, axis) => product(lengths.slice(axis + 1))),
    batchStride: product(lengths),
    offset: 0,
  };
}

/** One more than the largest offset. */
export function extentOf({ lengths, batch }: CheckedProblem, { strides, batchStride, offset }: FftLayout): number {
  return lengths.reduce(
    (end, length, axis) => end + (length - 1) * strides[axis],
    offset + (batch - 1) * batchStride + 1,
  );
}

function checkedLayout(side: string, lengths: readonly number[], given: Partial<FftLayout> = {}): FftLayout {
  const { strides = denseLayout(lengths).strides, offset = 0 } = given;
  if (strides.length !== lengths.length) {
    throw new FftError('strides', `The FFT has ${lengths.length} lengths and ${strides.length} ${side} strides`);
  }
  const { batchStride = Math.max(...lengths.map((length, axis) => length * strides[axis])) } = given;
  if (![...strides, batchStride, offset].every((value) => isWhole(value, 0))) {
    throw new FftError('strides', `The FFT's ${side} strides and offset must be whole numbers, and not negative`);
  }
  return { strides, batchStride, offset };
}

/** Each axis must step over everything that the axes of smaller stride span. Inputs may overlap; outputs would race. */
function checkOutputNests({ lengths, batch, output }: CheckedProblem): void {
  const axes = lengths.map((count, axis) => ({ count, stride: output.strides[axis] }));
  axes.push({ count: batch, stride: output.batchStride });
  let span = 1;
  for (const { count, stride } of axes.filter((axis) => axis.count > 1).sort((a, b) => a.stride - b.stride)) {
    if (stride < span) {
      throw new FftError(
        'strides',
        `The FFT's output strides overlap: ${stride} does not clear the ${span} elements within it`,
      );
    }
    span += (count - 1) * stride;
  }
}

export function checkProblem(problem: FftProblem): CheckedProblem {
  const { lengths, batch = 1, direction = 'forward', load, store } = problem;
  if (lengths.length < 1 || lengths.length > 3) {
    throw new FftError('length', `An FFT has one to three lengths, not ${lengths.length}`);
  }
  for (const length of lengths) {
    if (!isWhole(length, 1)) throw new FftError('length', `An FFT cannot have the length ${length}`);
    if (!isSmooth(length)) throw new FftError('length', `The FFT length ${length} has a prime factor above 7`);
  }
  if (!isWhole(batch, 1)) throw new FftError('length', `An FFT cannot have a batch of ${batch}`);
  const { scale = direction === 'forward' ? 1 : 1 / product(lengths) } = problem;
  if (!Number.isFinite(Math.fround(scale))) throw new FftError('scale', `An FFT cannot be scaled by ${scale}`);

  const input = checkedLayout('input', lengths, problem.input);
  const output = checkedLayout('output', lengths, problem.output);
  const checked: CheckedProblem = {
    lengths,
    batch,
    sign: direction === 'forward' ? -1 : 1,
    scale,
    input,
    output,
    load,
    store,
  };
  checkOutputNests(checked);
  const extent = Math.max(extentOf(checked, input), extentOf(checked, output));
  if (extent > MAX_ELEMENTS)
    throw new FftError('too-large', `The FFT spans ${extent} elements, and the limit is ${MAX_ELEMENTS}`);
  return checked;
}
