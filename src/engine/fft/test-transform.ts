import { expect } from 'vitest';
import { product } from '../../geometry/maths/arrays.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { testBuffer } from '../gpu/test-gpu.ts';
import { range } from './butterflies.ts';
import { hasButterflies } from './factors.ts';
import { Fft } from './fft.ts';
import type { FftLayout, FftProblem } from './problem.ts';
import { referenceDft, relativeL2Error } from './reference-dft.ts';
import type { FftTuning } from './workgroup-shape.ts';

/** Fills the gaps of a layout. Reading it spoils the result, and writing over it shows. */
const GAP = 2 ** 40;

export function noise(count: number, seed: number = count): Float32Array<ArrayBuffer> {
  const random = seededRandom(seed);
  return new Float32Array(count).map(() => 2 * random() - 1);
}

export function boundOf({ lengths, precision }: FftProblem): number {
  if (precision === 'double') return 1e-12;
  return lengths.every(hasButterflies) ? 1e-6 : 3e-6;
}

/** A dense complex array cut to `length` along an axis, or continued to it as a real line's spectrum is. */
function resized(values: Float64Array, shape: readonly number[], axis: number, length: number): Float64Array {
  const inner = product(shape.slice(axis + 1));
  return Float64Array.from({ length: (values.length / shape[axis]) * length }, (_, index) => {
    const [part, element] = [index % 2, index >> 1];
    const [line, n] = [Math.floor(element / inner / length), Math.floor(element / inner) % length];
    const isMirrored = n >= shape[axis];
    const value = values[2 * ((line * shape[axis] + (isMirrored ? length - n : n)) * inner + (element % inner)) + part];
    return isMirrored && part === 1 ? -value : value;
  });
}

/** One side of a transform: its shape, batch first, and the buffer and index of each dense value that it stores. */
function sideOf(
  shape: number[],
  isReal: boolean,
  layout: FftLayout = {},
  paddedRow?: number,
): { buffers: number; end: number; places: { value: number; buffer: number; at: number }[] } {
  const padded = shape.with(-1, paddedRow ?? shape[shape.length - 1]);
  const dense = padded.map((_, axis) => product(padded.slice(axis + 1)));
  const strides = [layout.batchStride ?? dense[0], ...(layout.strides ?? dense.slice(1))];
  const places = range(product(shape)).flatMap((element) => {
    const at = shape.reduce(
      (sum, length, axis) => sum + (Math.floor(element / product(shape.slice(axis + 1))) % length) * strides[axis],
      layout.offset ?? 0,
    );
    return range(isReal ? 1 : 2).map((part) => ({
      value: 2 * element + part,
      buffer: layout.planar ? part : 0,
      at: isReal || layout.planar ? at : 2 * at + part,
    }));
  });
  return { buffers: layout.planar ? 2 : 1, end: places.reduce((end, { at }) => Math.max(end, at + 1), 0), places };
}

/** Runs a problem on noise, and holds it to the DFT by its definition, to its layouts, and to leaving all else alone. */
export async function expectTransform(
  gpu: Gpu,
  problem: FftProblem,
  tuning?: Partial<FftTuning>,
): Promise<{ fft: Fft; error: number }> {
  const { lengths, batch = 1, real = false, inPlace = false } = problem;
  const isInverse = problem.direction === 'inverse';
  const shape = [batch, ...lengths];
  const axes = (problem.axes ?? range(lengths.length)).map((axis) => 1 + ((axis + lengths.length) % lengths.length));
  const last = axes[axes.length - 1];
  const halved = real ? shape.with(last, (shape[last] >> 1) + 1) : shape;
  const paddedRow = real && inPlace ? 2 * halved[last] : undefined;
  const [fromLayout, toLayout] = [problem.input, problem.output ?? (inPlace ? problem.input : undefined)];
  const from = isInverse ? sideOf(halved, false, fromLayout) : sideOf(shape, real, fromLayout, paddedRow);
  const to = isInverse ? sideOf(shape, real, toLayout, paddedRow) : sideOf(halved, false, toLayout);

  const Numbers = problem.precision === 'double' ? Float64Array : Float32Array;
  const size = Math.max(from.end, to.end) + 2;
  const before = range(from.buffers).map(() => new Numbers(size).fill(GAP));
  const random = seededRandom(size);
  for (const { buffer, at } of from.places) before[buffer][at] = (2 * random() - 1) / 3;
  const values = new Float64Array(2 * product(isInverse ? halved : shape));
  for (const { value, buffer, at } of from.places) values[value] = before[buffer][at];
  const expected = isInverse
    ? referenceDft(resized(referenceDft(values, halved, 1, axes.slice(0, -1)), halved, last, shape[last]), shape, 1, [
        last,
      ])
    : resized(referenceDft(values, shape, -1, axes), shape, last, halved[last]);
  const { scale = isInverse ? 1 / product(axes.map((axis) => shape[axis])) : 1 } = problem;

  const fft = await Fft.prepare(gpu, problem, { tuning });
  const inputs = before.map((numbers) => testBuffer(gpu, numbers));
  const outputs = inPlace ? inputs : range(to.buffers).map(() => testBuffer(gpu, new Numbers(size).fill(GAP)));
  gpu.submit('fft', (recorder) =>
    fft.record(recorder, {
      input: inputs[0],
      inputImaginary: inputs[1],
      output: outputs[0],
      outputImaginary: outputs[1],
    }),
  );
  const [kept, results] = await Promise.all(
    [inputs, outputs].map((buffers) => Promise.all(buffers.map(async (buffer) => new Numbers(await gpu.read(buffer))))),
  );
  for (const held of new Set([fft, ...inputs, ...outputs])) held.release();

  const label = JSON.stringify([problem, tuning]);
  const error = relativeL2Error(
    to.places.map(({ buffer, at }) => results[buffer][at]),
    to.places.map(({ value }) => scale * expected[value]),
  );
  expect(error, label).toBeLessThan(boundOf(problem));
  if (!inPlace)
    expect(
      kept.every((numbers, buffer) => numbers.every((number, at) => number === before[buffer][at])),
      label,
    ).toBe(true);
  for (const { buffer, at } of inPlace ? [...from.places, ...to.places] : to.places) results[buffer][at] = GAP;
  expect(
    results.every((numbers) => numbers.every((number) => number === GAP)),
    label,
  ).toBe(true);
  return { fft, error };
}
