import type { GpuModel } from '../../engine/frame/gpu-model.ts';
import { prepareHits } from '../../engine/select/hits.ts';
import { countOf, readMarked, type Cloud } from '../../engine/select/pages.ts';
import { sampleSplats } from '../../engine/select/sample.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as masks from '../../geometry/splats/mask.ts';
import { coreBoundsOf } from '../../geometry/splats/pack-splats.ts';
import type { Engine } from '../engine.ts';

const BOUNDS_SAMPLES = 2048;

const presence = new WeakMap<GpuModel, Promise<masks.Mask>>();

/** The splats that a model shows: not dropped by its reader, deleted, cropped or hidden. */
export function presentIn({ gpu }: Engine, model: GpuModel): Promise<masks.Mask> {
  const cloud = { sets: model.splats, worldFromModel: mat4.IDENTITY };
  const find = async (): Promise<masks.Mask> => {
    const mark = await prepareHits(gpu);
    return gpu.submit('count splats', (recorder) =>
      readMarked(recorder, countOf(cloud.sets), (hits) => mark(recorder, cloud, { kind: 'all' }, hits)),
    );
  };
  if (!presence.has(model)) presence.set(model, find());
  return presence.get(model)!;
}

/** The box around some of a cloud's splats in the world, without strays. */
export async function boundsOf({ gpu }: Engine, cloud: Cloud, mask: masks.Mask): Promise<bounds.Bounds> {
  const samples = await sampleSplats(gpu, cloud, masks.indices(mask, BOUNDS_SAMPLES));
  return coreBoundsOf([samples.flatMap(({ position }) => position)]) ?? bounds.EMPTY;
}
