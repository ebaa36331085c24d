import { Reference } from '../../engine/compare/reference.ts';
import type { Gpu } from '../../engine/gpu/gpu.ts';
import type { Surface } from '../../geometry/compare/surface.ts';

/** Lends `work` a surface on the GPU. It gets a promise, so that it can set workers going while the BVH is built. */
export async function withReference<Result>(
  gpu: Gpu,
  surface: Surface,
  signal: AbortSignal | undefined,
  work: (reference: Promise<Reference>) => Promise<Result>,
): Promise<Result> {
  const building = Reference.build(gpu, surface, { signal });
  const built = building.catch(() => undefined);
  try {
    return await work(building);
  } finally {
    (await built)?.release();
  }
}
