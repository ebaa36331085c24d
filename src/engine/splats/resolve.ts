import { lensOf } from '../../geometry/cameras/camera.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { BlendArguments, BlendFeatures } from './blend.ts';
import { TILE_PX, type Region } from './tiles.ts';

export type ResolveStage = (recorder: Recorder, region: Region, frame: BlendArguments) => void;

/** Fills the blend's targets for a frame without splats. It compiles and runs several times as fast as an empty blend. */
export async function prepareResolve(gpu: Gpu, { meshes, finished = false }: BlendFeatures): Promise<ResolveStage> {
  const kernel = await gpu.kernels.compute({
    name: 'splats/resolve',
    conditions: { MESHES: meshes, FINISHED: finished },
  });
  return (recorder, { first, size }, { camera, background, backdrop, targets }) => {
    recorder.stage('resolve');
    const bindings = {
      resolving: {
        lens: lensOf(camera),
        background,
        firstPx: first.map((tile) => tile * TILE_PX),
        sizePx: [camera.width, camera.height],
      },
      colorTarget: targets.color,
      depthTarget: targets.depth,
      slotTarget: targets.slots,
      meshColor: backdrop?.color,
      meshDepth: backdrop?.depth,
      meshFinished: backdrop?.finished,
    };
    recorder.dispatch(kernel, bindings, size);
  };
}
