import * as bounds from '../../geometry/maths/bounds.ts';
import * as masks from '../../geometry/splats/mask.ts';
import { translation } from '../../geometry/maths/mat4.ts';
import { LOG_SCALE_RANGE } from '../../geometry/splats/pack-splats.ts';
import {
  isLogarithmic,
  SPLAT_PROPERTIES,
  type SplatHistogram,
  type SplatProperty,
} from '../../geometry/splats/splat-properties.ts';
import { add, scale } from '../../geometry/maths/vec3.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { GpuSplats } from '../splats/gpu-splats.ts';
import { logScaleOf } from './hits.ts';
import { countOf, pagesOf, uploadFor, workgroupsFor, type Cloud } from './pages.ts';

export interface SelectedCloud extends Cloud {
  readonly selection?: masks.Mask;
}

export const BINS = 128;

const fromOrdered = (word: number): number =>
  new Float32Array(Uint32Array.of(word >= 2 ** 31 ? word - 2 ** 31 : ~word).buffer)[0];

interface Tally {
  /** The least and the greatest value. It is absent if there are no splats. */
  readonly range?: readonly [number, number];
  readonly bins: number[];
}

async function tallyOf(
  gpu: Gpu,
  clouds: readonly SelectedCloud[],
  property: SplatProperty,
  entries: readonly ('findRange' | 'count')[],
): Promise<Tally> {
  const constants = { LOG_SCALE_RANGE, BINS: `${BINS}u` };
  const passes = await Promise.all(
    entries.map((entry) => gpu.kernels.compute({ name: 'select/histogram', entry, constants })),
  );
  const size = 4 * (2 + 2 * BINS);
  const bytes = await gpu.submit('splat histogram', (recorder) => {
    const tally = recorder.scratch('splat histogram', size);
    recorder.clear(tally);
    const dispatches = clouds.flatMap((cloud) => {
      const { words } = cloud.selection ?? masks.empty(entries.includes('count') ? countOf(cloud.sets) : 0);
      const selection = uploadFor(gpu, recorder, words);
      const counting = { property: SPLAT_PROPERTIES.indexOf(property), logScale: logScaleOf(cloud) };
      return pagesOf(cloud).map(({ stored, ...placed }) => ({
        ...stored,
        tally,
        selection,
        counting: { ...counting, ...placed },
      }));
    });
    for (const kernel of passes) {
      for (const bindings of dispatches) recorder.dispatch(kernel, bindings, workgroupsFor(bindings.count));
    }
    return recorder.read(tally, size);
  });
  const [lowInverted, highWord, ...bins] = new Uint32Array(bytes);
  return { range: highWord === 0 ? undefined : [fromOrdered(~lowInverted >>> 0), fromOrdered(highWord)], bins };
}

/** The box around the centres of all the splats that are present, in the model's coordinates. */
export async function extentOf(gpu: Gpu, sets: readonly GpuSplats[]): Promise<bounds.Bounds> {
  // The kernel works in single precision, so it measures from the splats' own origin.
  const origin = sets[0]?.origin ?? [0, 0, 0];
  const cloud = { sets, worldFromModel: translation(scale(origin, -1)) };
  const [x, y, z] = await Promise.all(
    (['x', 'y', 'z'] as const).map(async (axis) => (await tallyOf(gpu, [cloud], axis, ['findRange'])).range),
  );
  return x && y && z ? { min: add(origin, [x[0], y[0], z[0]]), max: add(origin, [x[1], y[1], z[1]]) } : bounds.EMPTY;
}

/** Of all the clouds' splats together. */
export async function histogramOf(
  gpu: Gpu,
  clouds: readonly SelectedCloud[],
  property: SplatProperty,
): Promise<SplatHistogram> {
  const { range: [low, high] = [0, 0], bins } = await tallyOf(gpu, clouds, property, ['findRange', 'count']);
  const edges = Array.from({ length: BINS + 1 }, (_, edge) => low + ((high - low) * edge) / BINS);
  return {
    property,
    edges: isLogarithmic(property) ? edges.map(Math.exp) : edges,
    counts: bins.slice(0, BINS),
    selected: bins.slice(BINS),
  };
}
