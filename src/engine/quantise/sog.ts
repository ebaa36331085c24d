import { sequence } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import { clamp } from '../../geometry/maths/clamp.ts';
import { fromHalf } from '../../geometry/maths/half.ts';
import { halvesPerRow } from '../../geometry/splats/pack-splats.ts';
import {
  cellsPerStep,
  HISTOGRAM_BINS,
  HISTOGRAM_RANGE,
  logarithmicBox,
  logarithmOf,
  type Histogram,
  type Quantiser,
  type SogQuantiser,
} from '../../geometry/splats/quantiser.ts';
import { shValueCount } from '../../geometry/splats/splats.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { StructFields } from '../gpu/struct-layout.ts';
import { prepareSort } from '../primitives/sort.ts';
import { uploadFor, workgroupsFor } from '../select/pages.ts';
import { clusterTable } from './cluster.ts';
import type { Table } from './table.ts';

/** In the order of their numbers in `shaders/quantise/sog.wesl`. */
const OUTPUTS = ['colors', 'scales', 'labels', 'rotations', 'lowSteps', 'highSteps', 'lowKeys', 'highKeys'] as const;
const KEY_BITS = 24;
const WEIGHT_UNITS = 2 ** 24;

export type SogStages = Omit<SogQuantiser, keyof Quantiser>;

/** The members of the struct `Job` that turn positions into steps. */
function stepsOver(plain: bounds.Bounds): StructFields {
  const box = logarithmicBox(plain);
  const anchor = plain.min.map((least, axis) => clamp(0, least, plain.max[axis]));
  const stepsPerLog = bounds.size(box).map((side) => 65535 / (side || 1));
  const anchorSteps = anchor.map((value, axis) => (logarithmOf(value) - box.min[axis]) * stepsPerLog[axis]);
  return { anchor, anchorSteps, stepsPerLog, cellsPerStep: cellsPerStep(box) };
}

function histogramOf(words: Uint32Array): Histogram {
  const [totals, sums] = [new Float64Array(HISTOGRAM_BINS), new Float64Array(HISTOGRAM_BINS)];
  const wide = (at: number): number => (words[at] + 2 ** 32 * words[at + 1]) / WEIGHT_UNITS;
  const middle = (HISTOGRAM_BINS - 1) / 2;
  for (let bin = 0; bin < HISTOGRAM_BINS; bin++) {
    totals[bin] = wide(4 * bin);
    sums[bin] = (((bin - middle - 0.5) * totals[bin] + wide(4 * bin + 2)) * HISTOGRAM_RANGE) / middle;
  }
  return { totals, sums };
}

async function readPalette(gpu: Gpu, { columns, shDegree }: Table, rowCount: number): Promise<Float32Array> {
  const [width, stride] = [shValueCount(shDegree), halvesPerRow(shDegree)];
  const halves = new Uint16Array(await gpu.read(columns.tableSh));
  // A table of every half float is ten times as fast as working out millions of them.
  const [valueOf, rows] = [
    new Float32Array(2 ** 16).map((_, bits) => fromHalf(bits)),
    new Float32Array(width * rowCount),
  ];
  for (let row = 0, to = 0; row < rowCount; row++)
    for (let from = row * stride; from < row * stride + width; from++) rows[to++] = valueOf[halves[from]];
  return rows;
}

/** Its buffers belong to `held`. */
export async function prepareSog(
  gpu: Gpu,
  held: HandleGroup,
  signal?: AbortSignal,
): Promise<(table: Table) => SogStages> {
  const constants = { HISTOGRAM_BINS: `${HISTOGRAM_BINS}u`, HISTOGRAM_RANGE };
  const [sort, [fill, weigh, countInBins]] = await Promise.all([
    prepareSort(gpu),
    Promise.all(
      ['fill', 'weigh', 'count'].map((entry) => gpu.kernels.compute({ name: 'quantise/sog', entry, constants })),
    ),
  ]);
  return (table) => {
    const { count, columns, paletteRows } = table;
    const [bytes, workgroups] = [4 * count, workgroupsFor(count)];
    const splatOrder = held.add(gpu.memory.createBuffer({ label: 'order of splats', owner: 'export', size: bytes }));
    let steps: StructFields;
    const jobOf = (output: (typeof OUTPUTS)[number], middleLogArea = 0): StructFields => ({
      ...steps,
      count,
      middleLogArea,
      what: OUTPUTS.indexOf(output),
    });
    const filled = (recorder: Recorder, output: (typeof OUTPUTS)[number], codes = new Uint32Array(0)): BufferHandle => {
      const [outputWords, codeOfBin] = [recorder.scratch(output, bytes), uploadFor(gpu, recorder, codes)];
      recorder.dispatch(fill, { ...columns, splatOrder, codeOfBin, outputWords, job: jobOf(output) }, workgroups);
      return outputWords;
    };
    return {
      mostOpacity: 1,
      arrange(box) {
        steps = stepsOver(box);
        if (table.keepsOrder) return gpu.device.queue.writeBuffer(splatOrder.raw, 0, sequence(count));
        gpu.submit('order splats', (recorder) => {
          const { values } = sort(recorder, { keys: filled(recorder, 'lowKeys'), count, bits: KEY_BITS });
          recorder.copy(values, splatOrder, bytes);
          const sorted = sort(recorder, { keys: filled(recorder, 'highKeys'), values, count, bits: KEY_BITS });
          recorder.copy(sorted.values, splatOrder, bytes);
        });
      },
      weigh(middleLogArea) {
        const bindings = { ...columns, job: jobOf('scales', middleLogArea) };
        gpu.submit('weigh splats', (recorder) => recorder.dispatch(weigh, bindings, workgroups));
      },
      palette: (most, onProgress) =>
        paletteRows ? readPalette(gpu, table, paletteRows) : clusterTable(gpu, table, most, { signal, onProgress }),
      exactCodebook: () => undefined,
      async histogram(column) {
        const words = await gpu.submit('count values', (recorder) => {
          const binWeights = recorder.scratch('histogram', 16 * HISTOGRAM_BINS);
          recorder.clear(binWeights, 0, 16 * HISTOGRAM_BINS);
          recorder.dispatch(countInBins, { ...columns, binWeights, job: jobOf(column) }, workgroups);
          return recorder.read(binWeights, 16 * HISTOGRAM_BINS);
        });
        return histogramOf(new Uint32Array(words));
      },
      texels: async (picture, codeOfBin) =>
        new Uint32Array(
          await gpu.submit('texels', (recorder) => recorder.read(filled(recorder, picture, codeOfBin), bytes)),
        ),
    };
  };
}
