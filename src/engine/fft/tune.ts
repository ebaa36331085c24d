import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import { measureMs, type MeasureOptions } from '../gpu/measure.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { bufferSizes } from './buffers.ts';
import { Fft, type FftArguments } from './fft.ts';
import type { FftProblem } from './problem.ts';
import { fftTunable } from './tuning.ts';
import type { FftTuning } from './workgroup-shape.ts';

const SUBMISSION_MS = 10;
const MAX_RUNS = 200;

/** Wall time per run, in ascending order. A run can be shorter than the cost of submitting it, so many share a submission. */
export async function measureFftMs(
  gpu: Gpu,
  fft: Fft,
  buffers: FftArguments,
  options: MeasureOptions,
): Promise<number[]> {
  const [roughMs] = await measureMs(gpu, (recorder) => fft.record(recorder, buffers), { samples: 1, batchMs: 5 });
  const runs = Math.min(MAX_RUNS, Math.ceil(SUBMISSION_MS / roughMs));
  const recordMany = (recorder: Recorder): void => {
    for (let run = 0; run < runs; run++) fft.record(recorder, buffers);
  };
  return (await measureMs(gpu, recordMany, options)).map((ms) => ms / runs);
}

/**
 * Times the radices and workgroup shapes that suit a problem, on buffers of its own, unless this GPU has done so before.
 * `Fft.prepare` takes the fastest from then on.
 */
export async function tuneFft(gpu: Gpu, problem: FftProblem): Promise<void> {
  const timed = new Map<string, { tuning: FftTuning; ms: number }>();
  await gpu.tuner.tune(fftTunable(gpu, problem), async (tuning) => {
    const held = new HandleGroup();
    try {
      const fft = held.add(await Fft.prepare(gpu, { ...problem, load: undefined, store: undefined }, { tuning }));
      const key = fft.kernels.map(({ id }) => id).join();
      // Candidates with the same kernels share one time, but one that is given a second turn takes it.
      if ((timed.get(key)?.tuning ?? tuning) === tuning) {
        const sizes = bufferSizes(fft.plan);
        const [input, inputImaginary, output, outputImaginary] = (
          ['input', 'inputImaginary', 'output', 'outputImaginary'] as const
        ).map((name) => {
          const size = sizes.get(name);
          return size === undefined
            ? undefined
            : held.add(gpu.memory.createBuffer({ label: 'FFT tuning', owner: 'fft', size }));
        });
        const buffers = problem.inPlace
          ? { input: output, inputImaginary: outputImaginary }
          : { input, inputImaginary, output, outputImaginary };
        const [ms] = await measureFftMs(gpu, fft, buffers, { samples: 3, batchMs: 30 });
        timed.set(key, { tuning, ms });
      }
      return timed.get(key)!.ms;
    } finally {
      held.release();
    }
  });
}
