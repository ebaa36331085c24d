import { product } from '../../geometry/maths/arrays.ts';
import { FftError } from './errors.ts';
import {
  checkNests,
  denseLayout,
  extentOf,
  isSameLayout,
  realOverlay,
  type ArrayLayout,
  type FftPrecision,
} from './layout.ts';

/** Where the elements of an array lie, counted in elements, real or complex. What is left out is as for a dense array. */
export interface FftLayout {
  /** One for each length. */
  readonly strides?: readonly number[];
  readonly batchStride?: number;
  readonly offset?: number;
  /** Real and imaginary parts are in two buffers, instead of alternating in one. */
  readonly planar?: boolean;
}

/** A transform, with NumPy's signs and scaling. */
export interface FftProblem {
  /** Slowest axis first: `[height, width]`. With `real`, those of the real array. */
  readonly lengths: readonly number[];
  /** The axes to transform; by default all. A negative one counts from the end. */
  readonly axes?: readonly number[];
  readonly batch?: number;
  /** By default forward. */
  readonly direction?: 'forward' | 'inverse';
  /** Multiplies the result. By default 1 forward, and one over the number of points for the inverse. */
  readonly scale?: number;
  /** From real numbers to the first n / 2 + 1 frequencies of the last of `axes`, or with the inverse, back. */
  readonly real?: boolean;
  /** By default single. In double, buffers hold IEEE float64. */
  readonly precision?: FftPrecision;
  /** The result replaces the input. Real rows are then padded to the size of their spectra. */
  readonly inPlace?: boolean;
  readonly input?: FftLayout;
  readonly output?: FftLayout;
  /**
   * WGSL that replaces the input buffer. It declares `fn load(offset: u32) -> vec2f`, which gets an element's offset in
   * the input layout, and any bindings in `@group(1)`. A real element is an `f32`. Names that start `fft_` are taken.
   */
  readonly load?: string;
  /** Likewise for the output buffer: `fn store(offset: u32, value: vec2f)`, with bindings in `@group(2)`. */
  readonly store?: string;
}

/** The buffers of one run. In place, give the input alone. */
export interface FftBuffers<Buffer> {
  /** Unless there is a load callback. Out of place, it is left as it was. */
  readonly input?: Buffer;
  /** Unless there is a store callback. */
  readonly output?: Buffer;
  /** For a planar side, whose first buffer then holds the real parts. */
  readonly inputImaginary?: Buffer;
  readonly outputImaginary?: Buffer;
}

/** A valid problem with its defaults filled in. The batch is axis 0. */
export interface CheckedProblem extends Pick<FftProblem, 'lengths' | 'load' | 'store'> {
  readonly axes: readonly number[];
  /** Of the exponent. */
  readonly sign: -1 | 1;
  readonly scale: number;
  readonly precision: FftPrecision;
  readonly inPlace: boolean;
  readonly input: ArrayLayout;
  readonly output: ArrayLayout;
}

/** In single precision. */
export const COMPLEX_BYTES = 8;

/** Kernels count in u32. */
const MAX_ELEMENTS = 2 ** 31;
/** As in NumPy. */
const MAX_AXES = 64;

const isWhole = (value: number, least: number): boolean => Number.isSafeInteger(value) && value >= least;

function checkedLengths({ lengths, batch = 1 }: FftProblem): number[] {
  const count = lengths?.length ?? 0;
  if (count < 1 || count > MAX_AXES) throw new FftError('length', `An FFT has 1 to ${MAX_AXES} lengths, not ${count}`);
  for (const length of lengths) {
    if (!isWhole(length, 1)) throw new FftError('length', `An FFT cannot have the length ${length}`);
  }
  if (!isWhole(batch, 1)) throw new FftError('length', `An FFT cannot have a batch of ${batch}`);
  return [batch, ...lengths];
}

function checkedAxes({ lengths, axes = [...lengths.keys()], real }: FftProblem): number[] {
  if (axes.length < 1 || axes.length > MAX_AXES)
    throw new FftError('axes', `An FFT transforms 1 to ${MAX_AXES} axes, not ${axes.length}`);
  const checked = axes.map((axis) => {
    if (isWhole(axis, -lengths.length) && axis < lengths.length) return 1 + ((axis + lengths.length) % lengths.length);
    throw new FftError('axes', `An array of ${lengths.join(' × ')} has no axis ${axis}`);
  });
  if (real && checked.indexOf(checked[checked.length - 1]) < checked.length - 1) {
    throw new FftError('axes', 'A real FFT can transform its last axis only once');
  }
  return checked;
}

function checkedChoice<const Choice>(name: string, choices: readonly Choice[], given: Choice = choices[0]): Choice {
  if (choices.includes(given)) return given;
  throw new FftError('option', `An FFT's ${name} is ${choices.join(' or ')}, not ${String(given)}`);
}

function checkedLayout(side: string, usual: ArrayLayout, given: FftLayout = {}): ArrayLayout {
  const lengths = usual.lengths.slice(1);
  const { strides = usual.strides.slice(1), offset = usual.offset, planar = usual.kind === 'planar' } = given;
  if (strides.length !== lengths.length) {
    throw new FftError('strides', `The FFT has ${lengths.length} lengths and ${strides.length} ${side} strides`);
  }
  const span = Math.max(...lengths.map((length, axis) => length * strides[axis]));
  const { batchStride = given.strides ? span : usual.strides[0] } = given;
  if (![...strides, batchStride, offset].every((value) => isWhole(value, 0))) {
    throw new FftError('strides', `The FFT's ${side} strides and offset must be whole numbers, and not negative`);
  }
  if (planar && usual.kind === 'real')
    throw new FftError('option', `The FFT's ${side} is real, so it cannot be planar`);
  const kind = usual.kind === 'real' ? 'real' : planar ? 'planar' : 'interleaved';
  const layout: ArrayLayout = { kind, lengths: usual.lengths, strides: [batchStride, ...strides], offset };
  const extent = Math.max(extentOf(layout), product(layout.lengths));
  if (extent > MAX_ELEMENTS)
    throw new FftError('too-large', `The FFT's ${side} spans ${extent} elements, and the limit is ${MAX_ELEMENTS}`);
  return layout;
}

/** The input's and the output's. */
function complexLayouts({ input, output, inPlace }: FftProblem, lengths: readonly number[]): ArrayLayout[] {
  const from = checkedLayout('input', denseLayout(lengths), input);
  const to = checkedLayout('output', inPlace ? from : denseLayout(lengths), output);
  if (inPlace && !isSameLayout(from, to))
    throw new FftError('strides', "In place, an FFT's input and output have one layout");
  return [from, to];
}

function realLayouts(problem: FftProblem, lengths: readonly number[], axis: number): ArrayLayout[] {
  const isInverse = problem.direction === 'inverse';
  const [realSide, spectrumSide] = isInverse ? (['output', 'input'] as const) : (['input', 'output'] as const);
  const halved = denseLayout(lengths.with(axis, Math.floor(lengths[axis] / 2) + 1));
  const spectrum = checkedLayout(spectrumSide, halved, problem[spectrumSide]);
  const overlay = realOverlay(spectrum, lengths, axis);
  const reals = checkedLayout(
    realSide,
    problem.inPlace ? overlay : { ...denseLayout(lengths), kind: 'real' },
    problem[realSide],
  );
  if (
    problem.inPlace &&
    (spectrum.kind === 'planar' || spectrum.strides[axis] !== 1 || !isSameLayout(reals, overlay))
  ) {
    throw new FftError(
      'strides',
      'In place, a real FFT needs contiguous, interleaved rows, with each real row starting where its spectrum does',
    );
  }
  return isInverse ? [spectrum, reals] : [reals, spectrum];
}

export function checkProblem(problem: FftProblem): CheckedProblem {
  const { load, store, inPlace = false } = problem;
  const lengths = checkedLengths(problem);
  const axes = checkedAxes(problem);
  const sign = checkedChoice('direction', ['forward', 'inverse'], problem.direction) === 'forward' ? -1 : 1;
  const precision = checkedChoice('precision', ['single', 'double'], problem.precision);
  const { scale = sign < 0 ? 1 : 1 / product(axes.map((axis) => lengths[axis])) } = problem;
  if (!Number.isFinite(Math.fround(scale))) throw new FftError('scale', `An FFT cannot be scaled by ${scale}`);
  if (inPlace && (load ?? store) !== undefined) {
    throw new FftError(
      'option',
      'An FFT with a callback cannot be in place: the callback stands for one of its buffers',
    );
  }
  const [input, output] = problem.real
    ? realLayouts(problem, lengths, axes[axes.length - 1])
    : complexLayouts(problem, lengths);
  checkNests('output', output);
  if (inPlace) checkNests('input', input);
  return { lengths, axes, sign, scale, precision, inPlace, input, output, load, store };
}
