import { warmPointSearch } from '../../engine/bvh/closest-points.ts';
import { warmBvh } from '../../engine/bvh/warm.ts';
import type { Gpu } from '../../engine/gpu/gpu.ts';
import { warmInspection } from '../../engine/health/inspect.ts';
import { prepareDescribe } from '../../engine/mesh/describe.ts';
import { remeshKernel, warmKernels, warmMeasuring } from '../../engine/remesh/kernels.ts';
import { warmSimplify } from '../../engine/simplify/simplify.ts';
import { DEFAULT_REMESH_SETTINGS, type RemeshSettings } from '../../geometry/meshes/remesh-settings.ts';
import { delay } from '../../runtime/delay.ts';
import { loadedNodeModel } from '../node-model.ts';
import type { Workbench } from '../workbench.ts';
import { mergedSourceOf } from './remesh-source.ts';

/** A lone mesh up to this size is prepared ahead. A larger one would hold up the page, and take much memory. */
const MAX_TRIANGLES_AHEAD = 500_000;

/** Starts compiling all that a remesh of triangles will need. A failure is reported by the stage that needs the kernel. */
export async function warmRemesh(gpu: Gpu, settings: RemeshSettings): Promise<void> {
  warmPointSearch(gpu).catch(() => undefined);
  await warmKernels(gpu, settings);
  void Promise.allSettled([prepareDescribe(gpu), warmMeasuring(gpu)]);
  await delay(0);
  if (settings.faces) warmSimplify(gpu, settings);
  await delay(0);
  if (settings.merge) warmSimplify(gpu, { maxError: 1 });
}

/** Loads and compiles what checking or remeshing the scene's objects would need. */
export async function warmForScene(workbench: Workbench): Promise<void> {
  const { gpu } = await workbench.runtime.engine();
  const { assets, bvhView } = workbench.session.getState();
  const meshes = workbench.scene.nodes.filter(({ asset }) => assets[asset]?.triangles > 0);
  const isLone = meshes.length === 1 && assets[meshes[0].asset].triangles <= MAX_TRIANGLES_AHEAD;
  const model = isLone ? loadedNodeModel(workbench, meshes[0]) : undefined;
  if (model) mergedSourceOf(workbench, model).prepareAhead();
  if (meshes.length === 0) return (await import('./reconstruct.ts')).warmForSplats(gpu);
  // This one takes as long to compile as all the others do side by side.
  remeshKernel(gpu, 'faults').catch(() => undefined);
  // The viewport is waiting for these.
  warmBvh(gpu, bvhView.quality);
  await delay(0);
  // A check of its health needs few kernels, and must not wait behind the others.
  warmInspection(gpu);
  await Promise.all([
    import('./solid-preview.ts'),
    import('./remake-triangles.ts'),
    delay(0).then(() => warmRemesh(gpu, DEFAULT_REMESH_SETTINGS)),
  ]);
  // The simplifier's kernels take longest, so they wait for the others and for any job that has started meanwhile.
  await prepareDescribe(gpu);
  await workbench.jobs.idle();
  await warmRemesh(gpu, { ...DEFAULT_REMESH_SETTINGS, faces: 1000, merge: true });
}
