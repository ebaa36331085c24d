import { principalPoint } from '../../geometry/cameras/camera.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Recorder } from '../gpu/recorder.ts';
import {
  defaultShape,
  pictureBytes,
  prepareBlending,
  projectionBindings,
  splatWorkgroups,
  type Drawn,
  type FitScene,
  type TileMask,
} from './differentiable.ts';

export interface SurfaceStep {
  readonly scene: FitScene;
  /** Its checkpoints are written over, so its own backward pass comes first. */
  readonly drawn: Drawn;
  /** Of a pixel whose two normals are square to each other. */
  readonly weight: number;
  /** Screen gradients, as `createScreenGradients` makes them. */
  readonly planeGradients: BufferHandle;
  readonly mask?: TileMask;
}

/** Blends the splats' planes over the tile lists of their colours, and goes back from the loss of `consistency.wesl`. */
export type TeachSurface = (recorder: Recorder, step: SurfaceStep) => void;

export async function prepareSurface(gpu: Gpu, shape = defaultShape(gpu)): Promise<TeachSurface> {
  const [lay, consistency, blending] = await Promise.all([
    gpu.kernels.compute({ name: 'fit/lay_planes' }),
    gpu.kernels.compute({ name: 'fit/consistency' }),
    prepareBlending(gpu, shape, { PLANES: true }),
  ]);
  const planarBytes = lay.struct('PlanarFootprint').size;

  return (recorder, { scene, drawn, weight, planeGradients, mask }) => {
    recorder.stage('planes');
    const { parameters, camera } = scene;
    const { region, bindings } = drawn;
    const planar = recorder.scratch('planar footprints', planarBytes * parameters.count);
    const laying = { ...bindings, ...projectionBindings(scene), colored: bindings.rankedFootprints, planar };
    for (const page of parameters.pages)
      recorder.dispatch(lay, { ...laying, ...page.bindings }, splatWorkgroups(parameters.count));
    const frame = { region, sizePx: [camera.width, camera.height] };
    const canvas = { ...frame, background: [0, 0, 0] };
    const planes = blending.forward(recorder, {
      ...drawn,
      bindings: { ...bindings, canvas, rankedFootprints: planar },
    });

    const pictureGradient = recorder.scratch('plane gradient', pictureBytes(region));
    const lens = { focalPx: [camera.fx, camera.fy], principalPx: principalPoint(camera) };
    const comparing = { frame, consistency: { ...lens, weight }, picture: planes.picture, pictureGradient };
    recorder.dispatch(consistency, comparing, region.size);
    blending.backward(recorder, planes, pictureGradient, planeGradients, mask);
  };
}
