import { lensOf, type Camera } from '../../geometry/cameras/camera.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle, TextureHandle } from '../gpu/handle.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { MeshTargets } from '../raster/mesh-rasteriser.ts';
import type { TileLists } from './bin.ts';
import type { Ranked } from './rank.ts';
import { tileCountOf, type Region } from './tiles.ts';

/** What a workgroup blends. Patches are faster on a hardware GPU, and whole tiles on a software one. */
export type BlendUnit = 'patches' | 'tiles';

/** The tiles with the longest lists, if those are longer than this, get a workgroup for each cell of 4 x 4 pixels. */
export const LONG_LIST = 8192;
const MAX_SPLIT_TILES = 128;
const [PATCHES_PER_TILE, CELLS_PER_TILE] = [4, 16];

export interface BlendFeatures {
  readonly meshes: boolean;
  readonly counts: boolean;
  /** The backdrop has layers of transparent mesh. */
  readonly layers?: boolean;
  /** The backdrop has finished colours. */
  readonly finished?: boolean;
  readonly rings?: boolean;
  /** Some splats have an opacity above 1. */
  readonly cores?: boolean;
}

export interface BlendTargets {
  /** rgba8unorm, in display space. */
  readonly color: TextureHandle;
  /** r32float: the stored depth of the nearest surface, splat or mesh, and 0 where there is none. */
  readonly depth: TextureHandle;
  /** r32uint: one more than the slot of the splat that is that surface, or 0. */
  readonly slots: TextureHandle;
  /** Three zeroed planes of a u32 per tile: splats listed, list positions visited, splats blended. */
  readonly tileCounts?: BufferHandle;
}

export interface BlendArguments {
  readonly camera: Camera;
  readonly background: Vec3;
  /** The meshes' multisampled picture, which then takes the background's place. */
  readonly backdrop?: MeshTargets;
  readonly targets: BlendTargets;
}

export type BlendLists = TileLists & Pick<Ranked, 'rankedFootprints' | 'depthFromRank' | 'slotFromRank'>;

export type BlendStage = (recorder: Recorder, lists: BlendLists, region: Region, blend: BlendArguments) => void;

export async function prepareBlend(
  gpu: Gpu,
  { meshes, counts, layers = false, finished = false, rings = false, cores = false }: BlendFeatures,
  unit: BlendUnit = gpu.adapter.software ? 'tiles' : 'patches',
): Promise<BlendStage> {
  const kernel = await gpu.kernels.compute({
    name: `splats/blend_${unit}`,
    conditions: { MESHES: meshes, COUNTS: counts, LAYERS: layers, FINISHED: finished, RINGS: rings, CORES: cores },
  });
  return (recorder, lists, region, { camera, background, backdrop, targets }) => {
    recorder.stage('blend');
    const splitTiles = Math.min(tileCountOf(region), MAX_SPLIT_TILES);
    const bindings = {
      ...lists,
      blending: {
        region,
        sizePx: [camera.width, camera.height],
        background,
        lens: lensOf(camera),
        longList: LONG_LIST,
        splitTiles,
      },
      tileCounts: targets.tileCounts,
      colorTarget: targets.color,
      depthTarget: targets.depth,
      slotTarget: targets.slots,
      meshColor: backdrop?.color,
      meshDepth: backdrop?.depth,
      meshLayers: backdrop?.layers,
      meshFinished: backdrop?.finished,
    };
    const patchWorkgroups = CELLS_PER_TILE * splitTiles + PATCHES_PER_TILE * tileCountOf(region);
    recorder.dispatch(kernel, bindings, unit === 'tiles' ? region.size : patchWorkgroups);
  };
}
