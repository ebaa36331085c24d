import { reconstruct } from '../../engine/field/reconstruct.ts';
import { remesh } from '../../engine/remesh/remesh.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { triangulate, type QuadMesh } from '../../geometry/meshes/quad-mesh.ts';
import type { RemeshSettings } from '../../geometry/meshes/remesh-settings.ts';
import { surfaceSamples } from '../../geometry/meshes/surface-samples.ts';
import type { Model } from '../../geometry/models/model.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import { describeModel } from '../../ops/info.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { delay } from '../../runtime/delay.ts';
import { splitJob } from '../../runtime/jobs.ts';
import type { Workbench } from '../workbench.ts';
import type { Remade } from './remesh.ts';

const NO_TEXTURE = 'it got no texture, since splats and points give only vertex colours';

/** What `remeshNode` does with a model that has splats or points, and no triangles. */
export async function reconstructModel(
  workbench: Workbench,
  model: Model,
  settings: RemeshSettings,
  up: Vec3,
  context: JobContext,
): Promise<Remade> {
  const { offset, hollow, drain, cut, resolution } = settings;
  const reshapes = Boolean(offset ?? hollow ?? cut);
  const [reading, solving, reshaping, finishing, writing] = splitJob(context, [1, 12, reshapes ? 6 : 0, 1, 1]);
  const samples = await surfaceSamples(model, async (share) => {
    await delay(0);
    reading.signal.throwIfAborted();
    reading.onProgress(share);
  });
  reading.onProgress(1);
  const { origin } = samples;
  const { gpu } = await workbench.runtime.engine();

  let figures = { drains: 0, dropped: 0, warnings: [] as readonly string[] };
  const finish = async (contour: { mesh: QuadMesh; voxelSize: number }): Promise<TriangleMesh> => {
    // The remesher needs triangles to offset, hollow or cut, and now there are some.
    const reshaped = reshapes
      ? await remesh(gpu, { ...triangulate(contour.mesh), up }, { resolution, offset, hollow, drain, cut }, reshaping)
      : { ...contour, drains: 0, warnings: [] };
    const { mesh, dropped } = await runInWorker('fieldFinish', { ...reshaped, origin, settings }, finishing);
    figures = { drains: reshaped.drains, warnings: reshaped.warnings, dropped };
    return mesh;
  };
  const { mesh, colors, errors, voxelSize } = await reconstruct(gpu, samples, settings, finish, solving);
  const painted = samples.colored && settings.appearance !== 'none' ? { ...mesh, colors } : mesh;
  return {
    ...(await runInWorker('fieldWrite', { mesh: painted, origin }, writing)),
    ...figures,
    warnings: [...figures.warnings, ...(settings.appearance === 'texture' ? [NO_TEXTURE] : [])],
    before: describeModel(model),
    meanError: (voxelSize * errors.reduce((sum, error) => sum + error, 0)) / errors.length,
    maxError: voxelSize * errors.reduce((most, error) => Math.max(most, error), 0),
    voxelSize,
    holes: 0,
  };
}
