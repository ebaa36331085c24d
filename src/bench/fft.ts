import { Fft } from '../engine/fft/fft.ts';
import { relativeL2Error } from '../engine/fft/reference-dft.ts';
import { measureFftMs, tuneFft } from '../engine/fft/tune.ts';
import type { Gpu } from '../engine/gpu/gpu.ts';
import { HandleGroup } from '../engine/gpu/handle-group.ts';
import type { Recorder } from '../engine/gpu/recorder.ts';
import { product } from '../geometry/maths/arrays.ts';
import { seededRandom } from '../geometry/maths/random.ts';
import { measurePeer } from './fft-peer.ts';
import { timingOf } from './timing.ts';
import type { Measurement, Workload } from './workload.ts';

const CHECKED_BINS = 6;
const MAX_ERROR = 2e-6;

/** One bin of the DFT by its definition, in doubles. Each axis in turn is summed away, the innermost first. */
function binOf(values: Float32Array, lengths: readonly number[], bin: number): number[] {
  let sums: Float32Array | Float64Array = values;
  for (const length of lengths.toReversed()) {
    const frequency = bin % length;
    bin = Math.floor(bin / length);
    const next: Float64Array = new Float64Array(sums.length / length);
    for (let n = 0; n < length; n++) {
      const angle = (-2 * Math.PI * ((n * frequency) % length)) / length;
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      for (let line = 0, at = 2 * n; line < next.length; line += 2, at += 2 * length) {
        next[line] += sums[at] * cos - sums[at + 1] * sin;
        next[line + 1] += sums[at] * sin + sums[at + 1] * cos;
      }
    }
    sums = next;
  }
  return [...sums];
}

async function measureFft(gpu: Gpu, lengths: readonly number[], batch: number): Promise<Measurement> {
  const points = product(lengths);
  const random = seededRandom(points);
  const values = new Float32Array(2 * points * batch);
  for (let i = 0; i < values.length; i++) values[i] = 2 * random() - 1;
  const held = new HandleGroup();
  try {
    const { software } = gpu.adapter;
    if (!software) await tuneFft(gpu, { lengths, batch });
    gpu.memory.trim();
    gpu.memory.resetPeak();
    const fft = held.add(await Fft.prepare(gpu, { lengths, batch }));
    const input = held.add(gpu.memory.upload({ label: 'FFT input', owner: 'bench' }, values));
    const output = held.add(gpu.memory.createBuffer({ label: 'FFT output', owner: 'bench', size: input.size }));
    const run = (recorder: Recorder): void => {
      recorder.stage('fft');
      fft.record(recorder, { input, output });
    };

    gpu.submit('fft', run);
    const result = new Float32Array(await gpu.read(output));
    const bins = Array.from({ length: CHECKED_BINS }, () => Math.floor(random() * points * batch));
    const expected = bins.flatMap((bin) => {
      const first = 2 * (bin - (bin % points));
      return binOf(values.subarray(first, first + 2 * points), lengths, bin % points);
    });
    const error = relativeL2Error(
      bins.flatMap((bin) => [result[2 * bin], result[2 * bin + 1]]),
      expected,
    );
    if (!(error < MAX_ERROR)) throw new Error(`the transform is wrong (relative error ${error.toExponential(1)})`);
    const samples = await measureFftMs(
      gpu,
      fft,
      { input, output },
      software ? { samples: 1 } : { samples: 9, batchMs: 120 },
    );
    return {
      ...(await timingOf(gpu, run, samples)),
      movedBytes: input.size + output.size,
      check: `${CHECKED_BINS} bins within ${error.toExponential(1)}`,
      // On a software GPU the peer would take many minutes, and tell nothing.
      peer: software ? undefined : await measurePeer(values, [batch, ...lengths], bins, expected),
    };
  } finally {
    held.release();
  }
}

const BATCHED = [
  [1024, 32768],
  [4096, 8192],
  [1000, 32768],
  [1009, 32768],
  [2 ** 24, 1],
];
const GRIDS = [
  [4096, 4096],
  [1080, 1920],
  [256, 256, 256],
];

export const FFT_WORKLOADS: readonly Workload[] = [
  ...BATCHED.map(([length, batch]) => ({
    name: `fft/${length}x${batch}`,
    run: (gpu: Gpu) => measureFft(gpu, [length], batch),
  })),
  ...GRIDS.map((lengths) => ({
    name: `fft${lengths.length}/${lengths.join('x')}`,
    run: (gpu: Gpu) => measureFft(gpu, lengths, 1),
  })),
];
