import type { Gpu } from '../engine/gpu/gpu.ts';
import { measureMs } from '../engine/gpu/measure.ts';
import type { Recorder } from '../engine/gpu/recorder.ts';
import { prepareSort, sortShapes, type Sort, type Sorted } from '../engine/primitives/sort.ts';
import { seededRandom } from '../geometry/maths/random.ts';
import { timeRuns } from './timing.ts';
import type { Measurement, Workload } from './workload.ts';

async function measureSort(gpu: Gpu, count: number): Promise<Measurement> {
  const random = seededRandom(count);
  const input = new Uint32Array(count).map(() => random() * 2 ** 32);
  const source = gpu.memory.upload({ label: 'keys', owner: 'bench' }, input);
  const run = (recorder: Recorder, sort: Sort): Sorted =>
    sort(recorder, { keys: source, sparesKeys: true, count, ownStages: true });
  try {
    // Under a name of its own: a frame's sorts are far smaller, and may have chosen another shape.
    const shapes = { ...sortShapes(gpu), name: `bench/sort/${count}` };
    if (!gpu.adapter.software) {
      await gpu.tuner.tune(shapes, async (shape) => {
        const trial = await prepareSort(gpu, shape);
        return Math.min(...(await measureMs(gpu, (recorder) => run(recorder, trial))));
      });
    }
    const chosen = gpu.tuner.choice(shapes);
    const sort = await prepareSort(gpu, chosen);
    const [keys, indices] = await gpu.submit('sort', (recorder) => {
      const sorted = run(recorder, sort);
      return Promise.all(
        [sorted.keys, sorted.values].map(async (buffer) => new Uint32Array(await recorder.read(buffer, source.size))),
      );
    });
    const follows = (i: number): boolean =>
      keys[i - 1] < keys[i] || (keys[i - 1] === keys[i] && indices[i - 1] < indices[i]);
    if (!keys.every((key, i) => input[indices[i]] === key && (i === 0 || follows(i))))
      throw new Error('the keys are not in stable order');
    return {
      ...(await timeRuns(gpu, (recorder) => run(recorder, sort))),
      movedBytes: 3 * source.size,
      check: `every key in stable order, by the shape ${chosen.ranking}/${chosen.perThread}`,
    };
  } finally {
    source.release();
  }
}

export const SORT_WORKLOADS: readonly Workload[] = [2 ** 24, 2 ** 16].map((count) => ({
  name: `sort/${count}`,
  run: (gpu: Gpu) => measureSort(gpu, count),
}));
