import { formatCount } from '../../formats/limits.ts';
import { materialsInUse, surfacesOf, type ChosenAppearance } from '../../geometry/looks/appearance.ts';
import type { Model } from '../../geometry/models/model.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { splitJob } from '../../runtime/jobs.ts';
import type { Workbench } from '../workbench.ts';

export interface BakeRequest {
  readonly source: Model;
  /** The bare result, in the source's coordinates. */
  readonly glb: Blob;
  readonly triangles: number;
  readonly appearance: ChosenAppearance;
  /** The remesh's, which sets the size of the textures. */
  readonly resolution: number;
  /** How far the result strays from the source, in its units. */
  readonly slack: number;
}

/** Beyond this there are about as many vertices as there would be texels, and packing them takes too much memory. */
const MAX_ATLAS_TRIANGLES = 4_000_000;
const TEXTURE_SIDES = [
  { fromResolution: 1024, side: 4096 },
  { fromResolution: 256, side: 2048 },
  { fromResolution: 64, side: 1024 },
  { fromResolution: 32, side: 512 },
  { fromResolution: 0, side: 256 },
];

function textureSideFor(resolution: number): number {
  return TEXTURE_SIDES.find(({ fromResolution }) => resolution >= fromResolution)!.side;
}

/** Gives a remeshed copy the look of its source; see `docs/remesh.md`. Its triangles stay as they are. */
export async function bakeAppearance(
  workbench: Workbench,
  { source, glb, triangles, appearance, resolution, slack }: BakeRequest,
  context: JobContext,
): Promise<{ glb: Blob; warnings: string[] }> {
  const surfaces = surfacesOf(source);
  if (appearance === 'none') return { glb, warnings: [] };
  const tooMany = appearance === 'texture' && triangles > MAX_ATLAS_TRIANGLES;
  const textureSide = appearance === 'texture' && !tooMany ? textureSideFor(resolution) : undefined;

  const [layingOut, sampling, dressing] = splitJob(context, [2, 2, 1]);
  const { bare, probes, spacing } = await runInWorker('bakeLayout', { glb, textureSide }, layingOut);
  layingOut.onProgress(1);
  const [{ gpu }, { sampleLooks }] = await Promise.all([
    workbench.runtime.engine(),
    import('../../engine/bake/sample-looks.ts'),
  ]);
  const looks =
    appearance === 'material' ? undefined : await sampleLooks(gpu, surfaces, probes, { spacing, slack }, sampling);
  const limit = formatCount(MAX_ATLAS_TRIANGLES);
  return {
    glb: await runInWorker('bakeDress', { bare, looks, sources: materialsInUse(surfaces) }, dressing),
    warnings: tooMany ? [`it got vertex colours, since a texture takes at most ${limit} triangles`] : [],
  };
}
