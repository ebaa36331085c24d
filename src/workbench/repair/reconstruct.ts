import { LEAST_PIECE } from '../../engine/field/contour.ts';
import { warmReconstruction } from '../../engine/field/kernels.ts';
import { prepareDescribe } from '../../engine/mesh/describe.ts';
import { warmSimplify } from '../../engine/simplify/simplify.ts';
import { reconstruct } from '../../engine/field/reconstruct.ts';
import type { Gpu } from '../../engine/gpu/gpu.ts';
import { readMesh, releaseMesh } from '../../engine/mesh/gpu-mesh.ts';
import type { Solid } from '../../engine/remesh/finish.ts';
import type { Remeshed } from '../../engine/remesh/remesh.ts';
import { gather } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import { inVoxels } from '../../geometry/meshes/remesh-request.ts';
import { DEFAULT_REMESH_SETTINGS, MAX_VISITED_THICKNESS } from '../../geometry/meshes/remesh-settings.ts';
import { surfaceSamples } from '../../geometry/meshes/surface-samples.ts';
import type { Model } from '../../geometry/models/model.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import { describeModel } from '../../ops/info.ts';
import { delay } from '../../runtime/delay.ts';
import { splitJob } from '../../runtime/jobs.ts';
import { figuresOf, hold, lighten, remeshToSize, type Remade, type RemakeOrder } from './remake.ts';
import { firstScale, MergedSource, relativeTo, sizeOf } from './remesh-source.ts';
import { readSolid, solidFile } from './solid-file.ts';

const NO_TEXTURE = 'it got no texture, since splats and points give only vertex colours';

/** Starts compiling what `reconstructModel` will need. A failure is reported by the stage that needs the kernel. */
export async function warmForSplats(gpu: Gpu): Promise<void> {
  await warmReconstruction(gpu);
  prepareDescribe(gpu).catch(() => undefined);
}

/** The plain solid of splats or points, for a live preview to reshape. */
export async function plainSolidOf(
  gpu: Gpu,
  model: Model,
  resolution: number,
  signal: AbortSignal,
): Promise<MergedSource> {
  const samples = await surfaceSamples(model, () => delay(0).then(() => signal.throwIfAborted()));
  const settings = { ...DEFAULT_REMESH_SETTINGS, resolution };
  const { mesh } = (await reconstruct(gpu, samples, settings, async (plain) => plain, { signal })).solid;
  return new MergedSource(await readMesh(gpu, mesh).finally(() => releaseMesh(mesh)), samples.origin);
}

/** What `remeshNode` does with a model that has splats or points, and no triangles. */
export async function reconstructModel(order: RemakeOrder, context: JobContext): Promise<Remade> {
  const { engine, model, request, stance, held } = order;
  const { gpu } = engine;
  const { offset, hollow, cut, join, faces, appearance } = request;
  const reshapes = Boolean(offset ?? hollow ?? cut ?? join);
  const [reading, solving, reshaping, lightening] = splitJob(context, [
    1,
    12,
    reshapes ? 6 : 0,
    faces || request.merge ? 2 : 0,
  ]);
  // The kernels compile while the samples are gathered.
  void warmForSplats(gpu);
  if (faces) warmSimplify(gpu, { faces });
  const samples = await surfaceSamples(model, async (share) => {
    await delay(0);
    reading.signal.throwIfAborted();
    reading.onProgress(share);
  });
  reading.onProgress(1);
  const { origin } = samples;
  const isColored = samples.colored && appearance !== 'none';

  // The remesher needs triangles to offset, hollow, cut or join, and by then there are some.
  const reshape = async ({ mesh }: Solid): Promise<Remeshed> => {
    const source = await readMesh(gpu, mesh).finally(() => releaseMesh(mesh));
    return remeshToSize(
      order,
      sizeOf(source, mesh.bounds, stance.up),
      async (all) => [
        source,
        { minPart: LEAST_PIECE, ...relativeTo(all, origin), mode: 'solid', thickness: undefined },
      ],
      reshaping,
    );
  };
  const finish = async (plain: Solid): Promise<Remeshed> => {
    const shaped = reshapes ? await reshape(plain) : { ...plain, slabs: 1, drains: 0, struts: 0, thickened: 0 };
    return lighten(gpu, shaped, { faces, merge: request.merge && !isColored }, lightening);
  };
  const longest = bounds.longestSide(samples.box);
  const printed = longest * firstScale(request, stance, longest);
  const { resolution, mode, thickness, minPart, drop } = request;
  const settings = { resolution, mode, thickness, ...(!reshapes && { minPart, drop }) };
  const inSamples = relativeTo(inVoxels(settings, { longestSide: printed, height: printed }), origin);
  if (inSamples.thickness > MAX_VISITED_THICKNESS)
    throw new RangeError(
      `the thickness of splats or points is at most ${MAX_VISITED_THICKNESS} voxels; lower the resolution, or add an offset`,
    );
  const whole = await reconstruct(gpu, samples, inSamples, finish, solving);
  const merging = { merge: request.merge && isColored && !faces, paint: async () => whole.colors };
  const solid = await lighten(gpu, whole.solid, merging, lightening);
  const { errors } = whole;
  const colors = solid.origins ? gather(whole.colors, 4, solid.origins) : whole.colors;

  const read = await readSolid(gpu, hold(held, solid.mesh), origin, context.signal);
  let [sum, most] = [0, 0];
  for (const error of errors) {
    sum += error;
    most = Math.max(most, error);
  }
  return {
    ...(await solidFile(read, origin, isColored ? colors : undefined)),
    ...figuresOf(solid, read.after.mesh?.components),
    warnings: [...solid.warnings, ...(appearance === 'texture' ? [NO_TEXTURE] : [])],
    before: describeModel(model),
    after: read.after,
    meanError: (solid.voxelSize * sum) / errors.length,
    maxError: solid.voxelSize * most,
    holes: 0,
  };
}
