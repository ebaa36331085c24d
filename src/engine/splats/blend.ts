import { lensOf, type Camera } from '../../geometry/cameras/camera.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle, TextureHandle } from '../gpu/handle.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { Tunable } from '../gpu/tuner.ts';
import type { TileLists } from './bin.ts';
import type { Ranked } from './rank.ts';
import type { Region } from './tiles.ts';

export interface BlendShape {
  /** Pixels per thread, across and down. */
  readonly pixels: readonly [number, number];
  readonly splatsPerStep: number;
}

const PLAINEST: BlendShape = { pixels: [2, 2], splatsPerStep: 1 };
const OVERLAPPED: readonly BlendShape[] = [
  { pixels: [1, 1], splatsPerStep: 3 },
  { pixels: [2, 1], splatsPerStep: 3 },
  { pixels: [2, 2], splatsPerStep: 2 },
];

/** A software GPU pays for every thread at every barrier, and has no latency for longer steps to hide. */
export function blendShapes(gpu: Gpu): Tunable<BlendShape> {
  return {
    name: 'splats/blend',
    candidates: gpu.adapter.software ? [PLAINEST, ...OVERLAPPED] : OVERLAPPED,
  };
}

export interface BlendFeatures {
  readonly meshes: boolean;
  readonly counts: boolean;
  /** The backdrop has layers of transparent mesh. */
  readonly layers?: boolean;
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
  readonly backdrop?: { readonly color: TextureHandle; readonly depth: TextureHandle; readonly layers?: TextureHandle };
  readonly targets: BlendTargets;
}

export type BlendLists = TileLists & Pick<Ranked, 'rankedFootprints' | 'depthFromRank' | 'slotFromRank'>;

export type BlendStage = (recorder: Recorder, lists: BlendLists, region: Region, blend: BlendArguments) => void;

export async function prepareBlend(
  gpu: Gpu,
  { meshes, counts, layers = false, rings = false, cores = false }: BlendFeatures,
  { pixels, splatsPerStep }: BlendShape,
): Promise<BlendStage> {
  const kernel = await gpu.kernels.compute({
    name: 'splats/blend',
    conditions: { MESHES: meshes, COUNTS: counts, LAYERS: layers, RINGS: rings, CORES: cores },
    constants: {
      PIXELS_X: `${pixels[0]}u`,
      PIXELS_Y: `${pixels[1]}u`,
      SPLATS_PER_STEP: `${splatsPerStep}u`,
    },
  });
  return (recorder, lists, region, { camera, background, backdrop, targets }) => {
    recorder.stage('blend');
    const bindings = {
      ...lists,
      blending: {
        region,
        sizePx: [camera.width, camera.height],
        background,
        lens: lensOf(camera),
        isOrdered: lists.tileOrder !== undefined,
      },
      tileOrder: lists.tileOrder ?? lists.listStarts,
      tileCounts: targets.tileCounts,
      colorTarget: targets.color,
      depthTarget: targets.depth,
      slotTarget: targets.slots,
      meshColor: backdrop?.color,
      meshDepth: backdrop?.depth,
      meshLayers: backdrop?.layers,
    };
    recorder.dispatch(kernel, bindings, region.size);
  };
}
