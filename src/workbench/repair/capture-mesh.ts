/** A textured mesh from the splats of a fit and the photos that they were fitted to. */
import { drawDepthMaps } from '../../engine/fuse/depth-maps.ts';
import { fuseDepthMaps, NO_SURFACE } from '../../engine/fuse/fuse.ts';
import { photoSampler } from '../../engine/fuse/photo-sampler.ts';
import { UseAfterReleaseError } from '../../engine/gpu/errors.ts';
import type { Gpu } from '../../engine/gpu/gpu.ts';
import { HandleGroup } from '../../engine/gpu/handle-group.ts';
import { simplifyPieces, warmSimplify } from '../../engine/simplify/simplify.ts';
import type { GpuSplats } from '../../engine/splats/gpu-splats.ts';
import { modelOfGlb } from '../../formats/gltf/write-bare.ts';
import { WHITE_MATERIAL } from '../../formats/mesh/primitive.ts';
import { PLAIN_LOOK } from '../../geometry/captures/corrections.ts';
import { gather } from '../../geometry/maths/arrays.ts';
import { clamp } from '../../geometry/maths/clamp.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import { packPieces } from '../../ops/simplify/pieces.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { splitJob } from '../../runtime/jobs.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { stemOf } from '../../scene/title.ts';
import type { FitState } from '../../storage/fit-checkpoints.ts';
import { addDerived } from '../derive.ts';
import { keptCaptureOf, NO_CAPTURE, readKeptCapture, type ShownCapture } from '../poses/kept-capture.ts';
import type { Workbench } from '../workbench.ts';
import { onAnyDevice } from './any-device.ts';
import { paintAtlas } from './bake.ts';
import type { SolidFile } from './solid-file.ts';

export interface CaptureMeshOptions {
  /** Voxels along the subject's longest side. By default they follow the size of the photos' pixels. */
  readonly resolution?: number;
  /** The most triangles. Open borders are kept whole, so a very low count may not be reached. */
  readonly faces?: number;
  readonly signal?: AbortSignal;
}

export interface CaptureMeshReport {
  /** The id of the result. */
  readonly node: NodeId;
  readonly triangles: number;
  /** In the units of the splats' file. */
  readonly voxelSize: number;
  /** In texels. */
  readonly textureSide: number;
  readonly seconds: number;
}

const RANGES = { resolution: [16, 2048], faces: [100, 4_000_000] } as const;
const DEFAULT_FACES = 300_000;
/** Of more photos, this many are used, evenly picked. */
const MOST_VIEWS = 160;
const NEAR_DISTANCES = 0.04;
/** In voxels: how far behind a depth map the mesh may lie and still count as seen. */
const SLACK = 3;
/** About the share of an atlas that its charts fill. */
const ATLAS_FILL = 0.6;
const [SMALLEST_TEXTURE, LARGEST_TEXTURE] = [256, 4096];

/** What `meshCapture` does, without the scene. */
export async function meshOfSplats(
  gpu: Gpu,
  sets: readonly GpuSplats[],
  { capture, cameras, distance, corrections }: Omit<ShownCapture, 'files'> & Pick<FitState, 'corrections'>,
  { resolution, faces = DEFAULT_FACES }: CaptureMeshOptions,
  context: JobContext,
): Promise<SolidFile & Omit<CaptureMeshReport, 'node' | 'seconds'>> {
  const [drawing, fusing, cleaning, lightening, painting] = splitJob(context, [1, 2, 1, 1, 5]);
  const length = Math.min(MOST_VIEWS, cameras.length);
  const used = Array.from({ length }, (_, i) => Math.floor((i * cameras.length) / length));
  const handles = new HandleGroup();
  try {
    warmSimplify(gpu, { faces });
    const views = used.map((index) => ({ ...cameras[index], near: NEAR_DISTANCES * distance }));
    const maps = await drawDepthMaps(gpu, handles, sets, views, drawing);
    const { voxelSize, pixelSize, ...fused } = await fuseDepthMaps(gpu, maps, {
      ...fusing,
      distance,
      resolution,
      features: capture.points.positions,
    });
    const { area, mesh: seen } = await runInWorker('seenSurface', fused, cleaning);
    if (seen.indices.length === 0) throw new Error(NO_SURFACE);
    const { origin } = maps;
    const { indices, origins } = await simplifyPieces(gpu, packPieces(modelOfGlb(seen, origin)), faces, lightening);
    const mesh = { positions: gather(seen.positions, 3, origins), indices };

    const texelsAcross = Math.sqrt(area / ATLAS_FILL) / pixelSize;
    const side = clamp(2 ** Math.ceil(Math.log2(texelsAcross)), SMALLEST_TEXTURE, LARGEST_TEXTURE);
    const photos = used.map((index) => ({
      photo: capture.photos[index],
      look: corrections?.[index]?.look ?? PLAIN_LOOK,
    }));
    const sampler = Promise.resolve(photoSampler(maps, photos, pixelSize));
    // The light is in the photos already.
    const sources = [{ ...WHITE_MATERIAL, unlit: true }];
    const baking = { gpu, mesh, origin, sampler, sources, slack: async () => SLACK * voxelSize };
    return {
      ...(await paintAtlas(baking, side, painting)),
      triangles: indices.length / 3,
      voxelSize,
      textureSide: side,
    };
  } finally {
    handles.release();
    gpu.memory.trim();
  }
}

/** Puts a mesh of a finished fit's splats, as they are edited, in the node's place and hides the node, as one undo step. */
export async function meshCapture(
  workbench: Workbench,
  id: NodeId,
  { signal, ...options }: CaptureMeshOptions = {},
): Promise<CaptureMeshReport> {
  const { name, fitting } = nodeById(workbench.scene, id);
  if (fitting) throw new Error(`${name}: it is being fitted. Finish that first.`);
  for (const [key, [least, most]] of Object.entries(RANGES)) {
    const value = options[key as keyof typeof RANGES];
    if (value !== undefined && !(Number.isInteger(value) && value >= least && value <= most))
      throw new RangeError(`${key} must be a whole number from ${least} to ${most}.`);
  }
  const work = async (context: JobContext): Promise<CaptureMeshReport> => {
    const startMs = performance.now();
    const kept = await keptCaptureOf(workbench, nodeById(workbench.scene, id));
    if (!kept) throw new Error(NO_CAPTURE);
    const shown = { ...(await readKeptCapture(kept, context.signal)), corrections: kept.state.corrections };
    const { glb, model, ...figures } = await onAnyDevice(workbench, context.signal, async (engine) => {
      await workbench.runtime.settled();
      const splats = engine.residency.modelOf(nodeById(workbench.scene, id))?.splats;
      if (!splats?.length) throw new Error('it is not loaded; show it first');
      return meshOfSplats(engine.gpu, splats, shown, options, context).catch((error: unknown) => {
        throw error instanceof UseAfterReleaseError ? new Error('it was edited or deleted meanwhile') : error;
      });
    });
    const node = await addDerived(workbench, {
      source: id,
      name: `${stemOf(name)} (mesh)`,
      file: { path: 'mesh.glb', blob: glb },
      model,
      recipe: { operation: 'meshCapture', parameters: { voxelSize: figures.voxelSize } },
      label: `Make a mesh of ${name}`,
      signal: context.signal,
    });
    return { node, ...figures, seconds: (performance.now() - startMs) / 1000 };
  };
  return workbench.jobs.run(`Making a mesh of ${name}`, work, { signal, subject: name });
}
