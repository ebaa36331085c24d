import * as masks from '../../geometry/mask.ts';
import { LOG_SCALE_RANGE } from '../../geometry/pack-splats.ts';
import {
  isLogarithmic,
  SPLAT_PROPERTIES,
  type SplatHistogram,
  type SplatProperty,
} from '../../geometry/splat-properties.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { logScaleOf } from './hits.ts';
import { countOf, pagesOf, uploadFor, workgroupsFor, type Cloud } from './pages.ts';

export interface SelectedCloud extends Cloud {
  readonly selection?: masks.Mask;
}

export const BINS = 128;

const fromOrdered = (word: number): number =>
  new Float32Array(Uint32Array.of(word >= 2 ** 31 ? word - 2 ** 31 : ~word).buffer)[0];

/** Of all the clouds' splats together. */
export async function histogramOf(
  gpu: Gpu,
  clouds: readonly SelectedCloud[],
  property: SplatProperty,
): Promise<SplatHistogram> {
  const constants = { LOG_SCALE_RANGE, BINS: `${BINS}u` };
  const passes = await Promise.all(
    ['findRange', 'count'].map((entry) => gpu.kernels.compute({ name: 'select/histogram', entry, constants })),
  );
  const size = 4 * (2 + 2 * BINS);
  const bytes = await gpu.submit('splat histogram', (recorder) => {
    const tally = recorder.scratch('splat histogram', size);
    recorder.clear(tally);
    const dispatches = clouds.flatMap((cloud) => {
      const selection = uploadFor(gpu, recorder, (cloud.selection ?? masks.empty(countOf(cloud.sets))).words);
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
  const [low, high] = highWord === 0 ? [0, 0] : [fromOrdered(~lowInverted >>> 0), fromOrdered(highWord)];
  const edges = Array.from({ length: BINS + 1 }, (_, edge) => low + ((high - low) * edge) / BINS);
  return {
    property,
    edges: isLogarithmic(property) ? edges.map(Math.exp) : edges,
    counts: bins.slice(0, BINS),
    selected: bins.slice(BINS),
  };
}
