import { describe, expect, test } from 'vitest';
import { product } from '../../geometry/maths/arrays.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import { DEVICE_KINDS, testBuffer, testGpu } from '../gpu/test-gpu.ts';
import { range } from './butterflies.ts';
import { Fft } from './fft.ts';
import { hostFft } from './host-fft.ts';
import { relativeL2Error } from './reference-dft.ts';
import { boundOf, expectTransform, noise } from './test-transform.ts';
import { fftTunable } from './tuning.ts';

/** Compiles run side by side. */
async function expectAll(gpu, problems, annotate) {
  const queue = problems.values();
  let worst = 0;
  const work = async () => {
    for (const problem of queue) worst = Math.max((await expectTransform(gpu, problem)).error, worst);
  };
  await Promise.all(range(6).map(work));
  await annotate(`worst error ${worst.toExponential(1)} of ${problems.length}`);
}

async function transformed(gpu, problem, values) {
  const fft = await Fft.prepare(gpu, { ...problem, inPlace: true });
  const input = testBuffer(gpu, values);
  gpu.submit('fft', (recorder) => fft.record(recorder, { input }));
  const result = new values.constructor(await gpu.read(input));
  for (const held of [fft, input]) held.release();
  gpu.memory.trim();
  return result;
}

/** Adds a plane wave of whole cycles, whose spectrum is one bin, and returns that bin. */
function addWave(values, lengths, random) {
  const cycles = lengths.map((length) => Math.floor(random() * length));
  const width = lengths.at(-1);
  const angle = (axis, n) => (2 * Math.PI * ((n * cycles[axis]) % lengths[axis])) / lengths[axis];
  const [cos, sin] = [Math.cos, Math.sin].map((of) =>
    new Float64Array(width).map((_, n) => of(angle(lengths.length - 1, n))),
  );
  for (let row = 0, at = 0; at < values.length; row++) {
    let phase = 0;
    for (let axis = lengths.length - 2, rest = row; axis >= 0; rest = Math.floor(rest / lengths[axis--]))
      phase += angle(axis, rest % lengths[axis]);
    const [c, s] = [Math.cos(phase), Math.sin(phase)];
    for (let n = 0; n < width; n++) {
      values[at++] += c * cos[n] - s * sin[n];
      values[at++] += s * cos[n] + c * sin[n];
    }
  }
  return cycles.reduce((index, k, axis) => index * lengths[axis] + k, 0);
}

/** Too slow for a software GPU, where `fft.gpu.test.ts` takes a sample. */
describe.each(DEVICE_KINDS)('FFT accuracy at $kind', async (options) => {
  const gpu = await testGpu(options);
  const onHardware = test.skipIf(gpu.adapter.software);
  const atAdapterLimits = test.skipIf(gpu.adapter.software || options.portable);

  // With equal strides, lengths that pad to the same convolution need one compile between them.
  const rows = { batchStride: 512 };
  atAdapterLimits.for(range(8).flatMap((part) => ['single', 'double'].map((precision) => [precision, part])))(
    'every length up to 512 in %s, part %i',
    async ([precision, part], { annotate }) => {
      await expectAll(
        gpu,
        range(64).map((index) => ({
          lengths: [64 * part + index + 1],
          batch: 3,
          precision,
          input: rows,
          output: rows,
        })),
        annotate,
      );
    },
  );

  onHardware.for(['single', 'double'])('layouts in %s', async (precision, { annotate }) => {
    const random = seededRandom(options.portable ? 3 : 4);
    const pick = (choices) => choices[Math.floor(random() * choices.length)];
    const problems = range(precision === 'single' ? 32 : 8).map((index) => {
      const lengths = pick([
        [1009],
        [360],
        [7203],
        [6250],
        [4099],
        [24, 40],
        [37, 50],
        [1680, 6],
        [5, 1031],
        [6, 10, 9],
        [19, 4, 22],
      ]);
      const problem = {
        lengths,
        batch: 2,
        precision,
        real: index % 2 === 1,
        direction: index & 2 ? 'inverse' : 'forward',
      };
      if (index & 4)
        return { ...problem, inPlace: true, input: problem.real ? undefined : { planar: random() < 0.5, offset: 3 } };
      const layout = (isReal) => {
        const step = pick([1, 3]);
        const strides = lengths.map((_, axis) => step * product(lengths.slice(axis + 1).map((length) => length + 1)));
        return {
          strides,
          batchStride: strides[0] * lengths[0] + 5,
          offset: pick([0, 7]),
          planar: !isReal && random() < 0.5,
        };
      };
      return { ...problem, input: layout(problem.real && !(index & 2)), output: layout(problem.real && index & 2) };
    });
    await expectAll(gpu, problems, annotate);
  });

  onHardware('every candidate of the tuner', async () => {
    for (const lengths of [[1009], [4096], [48, 40], [1080, 24]]) {
      const problem = { lengths, batch: 3 };
      await Promise.all(fftTunable(gpu, problem).candidates.map((tuning) => expectTransform(gpu, problem, tuning)));
    }
  });

  onHardware.for([
    [options.portable ? 2 ** 24 : 3 * 2 ** 20, 'single'],
    [3 * 5 ** 4 * 7 ** 3, 'single'],
    [11 * 13 * 17 * 19 * 23, 'single'],
    [2 ** (options.portable ? 20 : 24), 'double'],
    [17 * 2 ** 14, 'double'],
  ])('long noise: %i in %s', async ([length, precision], { annotate }) => {
    const values = new (precision === 'double' ? Float64Array : Float32Array)(noise(2 * length));
    const problem = { lengths: [length], precision };
    const error = relativeL2Error(await transformed(gpu, problem, values), hostFft(new Float64Array(values)));
    await annotate(`error ${error.toExponential(1)}`);
    expect(error).toBeLessThan(boundOf(problem));
  });

  const large = options.portable
    ? [[1_000_003], [1081, 1921], [4096, 4096], [256, 256, 256]]
    : [[2 ** 24 - 3], [1080, 1920], [512, 512, 512]];
  onHardware.for(large.map((lengths) => ({ lengths })))('large waves: $lengths', async (problem, { annotate }) => {
    const count = product(problem.lengths);
    const random = seededRandom(count);
    const [values, expected] = [new Float32Array(2 * count), new Float32Array(2 * count)];
    for (let wave = 0; wave < 3; wave++) expected[2 * addWave(values, problem.lengths, random)] += count;
    const error = relativeL2Error(await transformed(gpu, problem, values), expected);
    await annotate(`error ${error.toExponential(1)}`);
    expect(error).toBeLessThan(boundOf(problem));
  });
});
