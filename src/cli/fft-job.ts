import type { FftProblem } from '../engine/fft/problem.ts';
import type { NpyArray } from '../formats/npy/npy.ts';
import { product } from '../geometry/maths/arrays.ts';

export interface FftSettings {
  readonly axes?: readonly number[];
  readonly inverse: boolean;
  readonly real: boolean;
  /** Of the real result's last transformed axis. */
  readonly length?: number;
  readonly precision?: 'single' | 'double';
}

/** A NumPy call as the GPU is to run it. */
export interface FftJob {
  readonly problem: FftProblem;
  /** Empty if the array is, and then there is nothing to run. */
  readonly values: Float32Array<ArrayBuffer> | Float64Array<ArrayBuffer>;
  result(bytes: ArrayBuffer): NpyArray;
}

/** The GPU has a float's range in either precision. Values are brought near here, exactly, which leaves room on both sides. */
const WORKING_EXPONENT = 50;
const MAX_POINTS = 2 ** 28;

function gainFor(data: NpyArray['data']): number {
  let largest = 0;
  for (let i = 0; i < data.length; i++) if (Number.isFinite(data[i])) largest = Math.max(largest, Math.abs(data[i]));
  return 2 ** Math.min(1000, WORKING_EXPONENT - Math.ceil(Math.log2(largest)));
}

function checkedAxes(shape: readonly number[], given: readonly number[] = [...shape.keys()]): number[] {
  if (shape.length === 0) throw new Error('it holds one number, with no axis to transform');
  return given.map((named) => {
    const axis = named < 0 ? named + shape.length : named;
    if (!(axis in shape)) throw new Error(`its shape is (${shape.join(', ')}), which has no axis ${named}`);
    if (shape[axis] === 0) throw new Error(`its axis ${named} is empty`);
    return axis;
  });
}

/** As `fftn`, `ifftn`, `rfftn` or `irfftn` would take the array. Integers are transformed in double, as there. */
export function fftJob({ data, shape, complex = false }: NpyArray, settings: FftSettings): FftJob {
  const { inverse, real, precision = data instanceof Float32Array ? 'single' : 'double' } = settings;
  const [isFromReal, isToReal] = [real && !inverse, real && inverse];
  if (isFromReal && complex) throw new Error('its values are complex, and --real without --inverse takes real ones');
  const axes = checkedAxes(shape, settings.axes);
  const last = axes[axes.length - 1];
  const length = isToReal ? (settings.length ?? 2 * (shape[last] - 1)) : shape[last];
  if (length === 0) throw new Error(`its axis ${last} has one frequency, so the result needs a --length`);
  const lengths = shape.with(last, length);
  if (product(lengths) > MAX_POINTS)
    throw new Error(`the transform has ${product(lengths)} points, and the limit is ${MAX_POINTS}`);
  const halved = shape.with(last, Math.floor(length / 2) + 1);

  // A half spectrum is cut, or padded with zeros, to the frequencies that the length has.
  const taken = isToReal ? halved : shape;
  const inner = product(shape.slice(last + 1));
  const [fromRun, toRun, width] = [shape[last] * inner, taken[last] * inner, isFromReal ? 1 : 2];
  const Floats = precision === 'single' ? Float32Array : Float64Array;
  const values = new Floats(width * product(taken));
  const gain = gainFor(data);
  for (let run = 0; run * toRun * width < values.length; run++) {
    for (let i = 0; i < Math.min(fromRun, toRun); i++) {
      const [from, to] = [run * fromRun + i, width * (run * toRun + i)];
      values[to] = gain * data[complex ? 2 * from : from];
      if (complex) values[to + 1] = gain * data[2 * from + 1];
    }
  }
  return {
    problem: { lengths, axes, real, precision, direction: inverse ? 'inverse' : 'forward' },
    values,
    result: (bytes) => ({
      data: new Floats(bytes).map((value) => value / gain),
      shape: isFromReal ? halved : lengths,
      complex: !isToReal,
    }),
  };
}
