import type { SceneBvh } from '../../engine/bvh/scene-bvh.ts';
import { allStopped } from '../../engine/gpu/all-stopped.ts';
import { readMesh, uploadMesh, type GpuMesh } from '../../engine/mesh/gpu-mesh.ts';
import { measureDeviation } from '../../engine/remesh/deviation.ts';
import { bvhOver } from '../../engine/remesh/passes.ts';
import { appearanceFor, LOOK } from '../../geometry/looks/appearance.ts';
import { gather } from '../../geometry/maths/arrays.ts';
import { inCoarserVoxels } from '../../geometry/meshes/remesh-request.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { ModelInfo } from '../../ops/info.ts';
import type { PreparedSource } from '../../ops/remesh/prepare.ts';
import { splitJob } from '../../runtime/jobs.ts';
import { bakeAppearance, lookAtVertices } from './bake.ts';
import { figuresOf, hold, lighten, remeshToSize, type Remade, type RemakeOrder } from './remake.ts';
import { mergedSourceOf, relativeTo, sizeOf } from './remesh-source.ts';
import { readSolid, solidFile } from './solid-file.ts';
import { warmRemesh } from './warm-remesh.ts';

/** Of the progress bar, beside 8 for the rest. */
const BAKING_WEIGHTS = { none: 0, material: 1, vertex: 2, texture: 15 };
/** In square voxels: more than the mean area of a triangle of any remesh. */
const AREA_PER_TRIANGLE = 2;

/** What `remeshNode` does with a model that has triangles. */
export async function remakeTriangles(order: RemakeOrder, context: JobContext): Promise<Remade> {
  const { workbench, engine, model, request, stance, preview, held } = order;
  const [{ gpu }, { signal }, { resolution, faces }] = [engine, context, request];
  const appearance = appearanceFor(model, request.appearance);
  // Under a count of faces, colours are found afterwards, and merging first would only make the faces uneven.
  const merge = request.merge && !(appearance === 'vertex' && faces);
  const [contouring, lightening, baking] = splitJob(context, [8, faces || merge ? 4 : 0, BAKING_WEIGHTS[appearance]]);
  const merged = mergedSourceOf(workbench, model).near(resolution);
  const { origin } = merged;
  const size = sizeOf(merged.mesh, merged.box, stance.up);

  // The kernels compile while a worker prepares the source.
  void warmRemesh(gpu, { ...inCoarserVoxels(request, size, resolution), merge });
  const indexSource = async (prepared: PreparedSource): Promise<SceneBvh> => {
    // Without the caps, so that a closed hole counts as the departure from the source that it is.
    const own = { ...prepared, indices: prepared.indices.subarray(0, 3 * prepared.ownTriangles) };
    return held.add(await bvhOver(gpu, hold(held, await uploadMesh(gpu, own, merged.box))));
  };
  let source!: PreparedSource;
  // These run while the solid is being made, and use the time that it spends waiting for the GPU.
  let meanwhile: readonly [Promise<SceneBvh>, Promise<ModelInfo>] | undefined;
  const inputFor: Parameters<typeof remeshToSize>[2] = async (settings) => {
    source = await merged.prepared(settings, signal);
    meanwhile ??= [indexSource(source), merged.info(signal)];
    void Promise.allSettled(meanwhile);
    return [source, relativeTo(settings, origin)];
  };
  // A failure waits for the BVH, so that nothing is allocated after the clean-up.
  const full = await remeshToSize(order, size, inputFor, contouring).finally(() =>
    Promise.allSettled([meanwhile?.[0]]),
  );
  const [indexing, describing] = meanwhile!;
  const areaBound = AREA_PER_TRIANGLE * full.mesh.triangleCount * full.voxelSize ** 2;
  const deviationOf = async (mesh: GpuMesh): ReturnType<typeof measureDeviation> =>
    measureDeviation(gpu, mesh, areaBound, await indexing, signal);
  const slackFor = async (measuring: ReturnType<typeof measureDeviation>): Promise<number> =>
    full.voxelSize + 2 * (await measuring).meanError;
  let allLooks: Uint32Array<ArrayBuffer> | undefined;
  const paint = async (): Promise<Uint32Array<ArrayBuffer>> => {
    const [arrays, slack] = [await readMesh(gpu, full.mesh), await slackFor(deviationOf(full.mesh))];
    const bake = { source: model, mesh: arrays, origin, resolution, slack: async () => slack };
    const looks = (allLooks = await lookAtVertices(
      gpu,
      { ...bake, appearance: 'vertex' },
      { signal, onProgress() {} },
    ));
    return new Uint32Array(full.mesh.vertexCount).map((_, vertex) => looks[LOOK.words * vertex + LOOK.color]);
  };
  const solid = await lighten(
    gpu,
    full,
    { faces, merge, ...(merge && appearance === 'vertex' && { paint }) },
    lightening,
  );
  const looks = allLooks && solid.origins ? gather(allLooks, LOOK.words, solid.origins) : allLooks;
  const mesh = hold(held, solid.mesh);
  await preview?.show(mesh, origin);

  const measuring = deviationOf(mesh);
  const write = async (): Promise<Pick<Remade, 'glb' | 'model' | 'after' | 'warnings'>> => {
    const read = await readSolid(gpu, mesh, origin, signal);
    if (appearance === 'none') return { ...(await solidFile(read, origin)), after: read.after, warnings: [] };
    const bake = {
      source: model,
      mesh: read.arrays,
      origin,
      appearance,
      resolution,
      looks,
      slack: () => slackFor(measuring),
    };
    return { ...(await bakeAppearance(gpu, bake, baking)), after: read.after };
  };
  const writing = write();
  await allStopped<unknown>([measuring, writing]);
  const [deviation, { after, ...baked }] = [await measuring, await writing];
  return {
    ...baked,
    ...deviation,
    ...figuresOf(solid, after.mesh?.components),
    before: await describing,
    after,
    holes: source.holes,
    warnings: [...source.warnings, ...solid.warnings, ...baked.warnings],
  };
}
