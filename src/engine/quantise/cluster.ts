/** A SOG's palette on the GPU. It splits as `geometry/splats/cluster.ts` does, and chooses what to split on the CPU. */
import { sequence } from '../../geometry/maths/arrays.ts';
import { CUT_SAMPLES, CUT_STEPS, nextSplits } from '../../geometry/splats/cluster.ts';
import { halvesPerRow } from '../../geometry/splats/pack-splats.ts';
import { shValueCount, type ShDegree } from '../../geometry/splats/splats.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { uploadFor } from '../select/pages.ts';
import type { Table } from './table.ts';

/** A run of members. */
interface Run {
  readonly start: number;
  readonly end: number;
}

interface Cluster extends Run {
  readonly error: number;
  readonly farthest: number;
  readonly mean: Float32Array;
}

const ENTRIES = ['findPlanes', 'takeSides', 'separate', 'measure', 'label'] as const;
const THREADS = 64;
/** How many members one thread takes. */
const SPAN = 128;

const spanCount = ({ start, end }: Run): number => Math.ceil((end - start) / SPAN);

/** The structs `Span` of some runs, with `a` as given. */
function spansOf<Each extends Run>(runs: readonly Each[], a: (run: Each, index: number) => number): number[] {
  const spans: number[] = [];
  runs.forEach((run, index) => {
    for (let at = run.start; at < run.end; at += SPAN) spans.push(at, Math.min(run.end, at + SPAN), a(run, index), 0);
  });
  return spans;
}

/** Joins the structs `Measure` of each run's spans, each a row of `width` floats and four words. */
function joinMeasures(runs: readonly Run[], measures: ArrayBuffer, width: number): Cluster[] {
  const [floats, words, stride] = [new Float32Array(measures), new Uint32Array(measures), width + 4];
  let next = 0;
  return runs.map(({ start, end }) => {
    const first = next;
    next += stride * spanCount({ start, end });
    const mean = floats.subarray(first, first + width);
    let [total, error, most, farthest] = [0, 0, -1, 0];
    for (let at = first; at < next; at += stride) {
      const weight = floats[at + width];
      const share = weight / (total + weight);
      for (let k = 0; k < width && at > first; k++) {
        const offset = floats[at + k] - mean[k];
        error += total * share * offset * offset;
        mean[k] += share * offset;
      }
      total += weight;
      error += floats[at + width + 1];
      if (floats[at + width + 2] > most) [most, farthest] = [floats[at + width + 2], words[at + width + 3]];
    }
    return { start, end, error, farthest, mean };
  });
}

/** Sets `a` and `b` of each cluster's `spans` to where their two sides go, and gives the halves. */
function placeSides(clusters: readonly Run[], spans: number[], lowCounts: Uint32Array): Run[] {
  let next = 0;
  return clusters.flatMap(({ start, end }) => {
    const first = next;
    next += spanCount({ start, end });
    let cut = start;
    for (let span = first; span < next; span++) cut += lowCounts[span];
    for (let span = first, low = start; span < next; low += lowCounts[span++]) {
      spans[4 * span + 2] = low;
      spans[4 * span + 3] = cut + (spans[4 * span] - low);
    }
    // The samples of a large cluster can all be equal, and so can the rows but for their rounding.
    if (cut === start || cut === end) cut = (start + end) >> 1;
    return [
      { start, end: cut },
      { start: cut, end },
    ];
  });
}

export function compileCluster(gpu: Gpu, shDegree: ShDegree): Promise<Kernel[]> {
  const constants = {
    CUT_SAMPLES: `${CUT_SAMPLES}u`,
    CUT_STEPS: `${CUT_STEPS}u`,
    ROW_QUADS: `${halvesPerRow(shDegree) / 4}u`,
  };
  return Promise.all(ENTRIES.map((entry) => gpu.kernels.compute({ name: 'quantise/cluster', entry, constants })));
}

/** Gives at most `most` rows, and writes each splat's label into the table, which must have its weights. */
export async function clusterTable(
  gpu: Gpu,
  { count, shDegree, columns }: Table,
  most: number,
  { signal, onProgress }: WorkControl = {},
): Promise<Float32Array> {
  const [findPlanes, takeSides, separate, measure, label] = await compileCluster(gpu, shDegree);
  const held = new HandleGroup();
  try {
    const request = { label: 'members of clusters', owner: 'export' };
    const members = held.add(gpu.memory.upload(request, sequence(count)));
    const sided = held.add(gpu.memory.createBuffer({ ...request, size: 4 * count }));
    const run = (recorder: Recorder, kernel: Kernel, spans: readonly number[], more: Bindings = {}): void => {
      const own = {
        spans: uploadFor(gpu, recorder, new Uint32Array(spans)),
        thisRound: { spanCount: spans.length / 4 },
      };
      recorder.dispatch(kernel, { ...columns, members, sided, ...own, ...more }, Math.ceil(spans.length / 4 / THREADS));
    };
    const measured = async (recorder: Recorder, runs: readonly Run[]): Promise<Cluster[]> => {
      const spans = spansOf(runs, ({ start }) => start);
      const bytes = (measure.struct('Measure').size * spans.length) / 4;
      const measures = recorder.scratch('measures of clusters', bytes);
      run(recorder, measure, spans, { measures });
      return joinMeasures(runs, await recorder.read(measures, bytes), halvesPerRow(shDegree));
    };

    let clusters = await gpu.submit('measure clusters', (recorder) => measured(recorder, [{ start: 0, end: count }]));
    for (let quota; (quota = nextSplits(clusters, most)) > 0;) {
      signal?.throwIfAborted();
      onProgress?.(Math.log(clusters.length) / Math.log(most));
      const worst = clusters.slice(0, quota);
      const spans = spansOf(worst, (_, index) => index);
      const counts = await gpu.submit('cut clusters', (recorder) => {
        const planes = recorder.scratch('planes of clusters', findPlanes.struct('Plane').size * quota);
        const lowCounts = recorder.scratch('sides of clusters', spans.length);
        const wholes = worst.flatMap(({ start, end, farthest }) => [start, end, farthest, 0]);
        run(recorder, findPlanes, wholes, { planes });
        run(recorder, takeSides, spans, { planes, lowCounts });
        return recorder.read(lowCounts, spans.length);
      });
      const halves = placeSides(worst, spans, new Uint32Array(counts));
      const children = await gpu.submit('measure clusters', (recorder) => {
        run(recorder, separate, spans);
        return measured(recorder, halves);
      });
      clusters = clusters.slice(quota).concat(children);
    }

    clusters.sort((a, b) => a.start - b.start);
    const labelled = spansOf(clusters, (_, index) => index);
    gpu.submit('label splats', (recorder) => run(recorder, label, labelled));
    const width = shValueCount(shDegree);
    const rows = new Float32Array(width * clusters.length);
    clusters.forEach(({ mean }, index) => rows.set(mean.subarray(0, width), index * width));
    return rows;
  } finally {
    held.release();
  }
}
