import { bakeMaps, prepareMaps } from '../../engine/bake/atlas-maps.ts';
import { prepareLookSampler, type LookSampler } from '../../engine/bake/look-sampler.ts';
import { bakeVertices } from '../../engine/bake/vertex-looks.ts';
import { allStopped } from '../../engine/gpu/all-stopped.ts';
import type { Gpu } from '../../engine/gpu/gpu.ts';
import { HandleGroup } from '../../engine/gpu/handle-group.ts';
import { markAsEncodedFrom } from '../../engine/raster/image-texture.ts';
import { modelOfGlb } from '../../formats/gltf/write-bare.ts';
import { formatCount } from '../../formats/limits.ts';
import { materialsInUse, surfacesOf, type ChosenAppearance } from '../../geometry/looks/appearance.ts';
import type { MapName } from '../../geometry/looks/atlas.ts';
import type { EncodedImage, Material } from '../../geometry/looks/material.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import type { Model } from '../../geometry/models/model.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import { encodeMap, hireEncoders, texturedMaterial } from '../../ops/atlas/baked-material.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { withWebTeam } from '../../ops/worker/web-team.ts';
import { splitJob } from '../../runtime/jobs.ts';
import type { SolidFile } from './solid-file.ts';

export interface BakeRequest {
  readonly source: Model;
  /** The bare result, in the source's coordinates less `origin`. */
  readonly mesh: TriangleMesh;
  readonly origin: Vec3;
  readonly appearance: Exclude<ChosenAppearance, 'none'>;
  /** The remesh's, which sets the size of the textures. */
  readonly resolution: number;
  /** How far the result strays from the source, in its units. It is asked for only once the probes are ready. */
  readonly slack: () => Promise<number>;
  /** For vertex colours: those of `lookAtVertices`, if they are known. */
  readonly looks?: Uint32Array<ArrayBuffer>;
}

interface Baking extends BakeRequest {
  readonly gpu: Gpu;
  readonly sampler: Promise<LookSampler>;
  readonly sources: readonly Material[];
}

/** Beyond this there are about as many vertices as there would be texels. */
const MAX_ATLAS_TRIANGLES = 4_000_000;
const TEXTURE_SIDES = [
  { fromResolution: 1024, side: 4096 },
  { fromResolution: 256, side: 2048 },
  { fromResolution: 64, side: 1024 },
  { fromResolution: 32, side: 512 },
  { fromResolution: 0, side: 256 },
];

async function sampleVertices(baking: Omit<Baking, 'sources'>, context: JobContext): Promise<Uint32Array<ArrayBuffer>> {
  const { gpu, mesh, origin } = baking;
  const [probing, sampling] = splitJob(context, [1, 2]);
  const probes = await runInWorker('bakeProbes', mesh, probing);
  const [sampler, slack] = [await baking.sampler, await baking.slack()];
  return bakeVertices(gpu, sampler, { ...probes, origin, slack }, sampling);
}

async function withSampler<Result>(
  gpu: Gpu,
  source: Model,
  signal: AbortSignal,
  task: (sampler: Promise<LookSampler>) => Promise<Result>,
): Promise<Result> {
  const held = new HandleGroup();
  const sampler = prepareLookSampler(gpu, surfacesOf(source), held, signal);
  const result = task(sampler);
  await allStopped<unknown>([result, sampler]).finally(() => held.release());
  return result;
}

/** The source's `LOOK` at each vertex of the mesh. */
export const lookAtVertices = (
  gpu: Gpu,
  request: BakeRequest,
  context: JobContext,
): Promise<Uint32Array<ArrayBuffer>> =>
  withSampler(gpu, request.source, context.signal, (sampler) => sampleVertices({ ...request, gpu, sampler }, context));

async function withVertexColors(
  gpu: Gpu,
  request: BakeRequest,
  sources: readonly Material[],
  context: JobContext,
): Promise<SolidFile> {
  const { mesh, origin } = request;
  const [sampling, painting] = splitJob(context, [3, 1]);
  const looks = request.looks ?? (await lookAtVertices(gpu, request, sampling));
  return { glb: await runInWorker('bakePaint', { mesh, origin, looks, sources }, painting) };
}

function withTextures(baking: Baking, context: JobContext): Promise<SolidFile> {
  const { side } = TEXTURE_SIDES.find(({ fromResolution }) => baking.resolution >= fromResolution)!;
  return paintAtlas(baking, side, context);
}

/** Unwraps a mesh, and paints its maps of `side` texels with what the sampler finds. */
export function paintAtlas(
  baking: Omit<Baking, 'source' | 'appearance' | 'resolution'>,
  side: number,
  context: JobContext,
): Promise<SolidFile> {
  const { gpu, mesh, origin, sources } = baking;
  const [unwrapping, sampling, writing] = splitJob(context, [1, 3, 1]);
  prepareMaps(gpu).catch(() => undefined);
  return withWebTeam(async (everyone) => {
    const unwrapped = runInWorker('bakeUnwrap', { mesh, side }, unwrapping);
    // The workers start while the atlas is made.
    const team = hireEncoders(everyone, side);
    const atlas = await unwrapped;
    unwrapping.onProgress(1);
    const [sampler, slack] = [await baking.sampler, await baking.slack()];
    const { material, images } = await bakeMaps(gpu, sampler, { atlas, origin, slack }, sampling, async (maps) => {
      const encode = async (name: MapName): Promise<EncodedImage> => {
        const picture = { width: side, height: side, pixels: await maps.read(name) };
        const image = await encodeMap(maps, name, picture, team, context.signal);
        markAsEncodedFrom(image, picture);
        return image;
      };
      const { names, ...dressed } = texturedMaterial(maps, sources);
      return { ...dressed, images: await allStopped(names.map(encode)) };
    });
    const { positions, indices, normals, uvs } = atlas;
    const shape = { positions, indices, normals, uvs: [uvs] };
    const bare = modelOfGlb(shape, origin);
    return {
      glb: await runInWorker('bakeWrite', { shape, origin, material, images }, writing),
      model: { ...bare, primitives: [{ ...bare.primitives[0], ...shape }], materials: [material], images },
    };
  }, context.signal);
}

/** Gives a remeshed copy the look of its source; see `docs/reference/remesh.md`. Its triangles stay as they are. */
export async function bakeAppearance(
  gpu: Gpu,
  request: BakeRequest,
  context: JobContext,
): Promise<SolidFile & { warnings: string[] }> {
  const { mesh, origin, appearance } = request;
  const sources = materialsInUse(surfacesOf(request.source));
  if (appearance === 'material')
    return {
      glb: await runInWorker('bakeWrite', { shape: mesh, origin, material: sources[0] }, context),
      warnings: [],
    };

  const tooMany = appearance === 'texture' && mesh.indices.length > 3 * MAX_ATLAS_TRIANGLES;
  const file =
    appearance === 'texture' && !tooMany
      ? withSampler(gpu, request.source, context.signal, (sampler) =>
          withTextures({ ...request, gpu, sampler, sources }, context),
        )
      : withVertexColors(gpu, request, sources, context);
  const warning = `it got vertex colours, since a texture takes at most ${formatCount(MAX_ATLAS_TRIANGLES)} triangles`;
  return { ...(await file), warnings: tooMany ? [warning] : [] };
}
