import { lensOf, type Camera } from '../../geometry/cameras/camera.ts';
import { HEAT_RAMP } from '../../geometry/pictures/heat-ramp.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import { submitSliced } from '../gpu/slices.ts';
import { prepareReduce } from '../primitives/reduce.ts';
import { withScratch } from './build-scratch.ts';
import { bvhKernels, kernelStep, recordSteps } from './build-steps.ts';
import { sceneBindings, variantFor, type BuiltScene } from './built-scene.ts';
import { farPosition, linearPart } from './placement.ts';

/** In nodes and elements tested by one ray. */
export interface RayCosts {
  /** The hot end of the ramp. */
  readonly largest: number;
  readonly mean: number;
}

export async function paintCosts(
  gpu: Gpu,
  scene: BuiltScene,
  camera: Camera,
  picture: TextureHandle,
  signal: AbortSignal,
): Promise<RayCosts> {
  const { conditions, constants } = variantFor(scene);
  const variant = { conditions, constants: { ...constants, RAMP_STOPS: `${HEAT_RAMP.length}u` } };
  const [[count, paint], findLargest, findSum] = await Promise.all([
    bvhKernels(gpu, 'cost_map', ['count', 'paint'], variant),
    prepareReduce(gpu, { operation: 'max', type: 'f32' }),
    prepareReduce(gpu, { operation: 'sum', type: 'f32' }),
  ]);
  const { width, height, worldFromView } = camera;
  const total = width * height;
  const costView = {
    lens: lensOf(camera),
    sceneFromView: linearPart(worldFromView),
    position: farPosition(mat4.column(worldFromView, 3), scene.top.origin),
    ramp: HEAT_RAMP,
    width,
  };
  return withScratch(gpu, async (scratch) => {
    const [pixelCosts, largestCost] = [scratch.take('ray costs', 4 * total), scratch.take('ray cost totals', 8)];
    const bindings = { costView, pixelCosts, largestCost, picture };
    const steps = sceneBindings(scene).map((page) => kernelStep(count, { ...page, ...bindings }, total));
    const work = { label: 'bvh costs', total, firstSlice: gpu.adapter.software ? 2 ** 12 : 2 ** 18, signal };
    await submitSliced(gpu, work, (recorder, first, pixels) => {
      for (const step of steps) step.record(recorder, first, first + pixels);
    });
    const totals = await gpu.submit('bvh costs', (recorder) => {
      findLargest(recorder, { input: pixelCosts, count: total, result: { buffer: largestCost, index: 0 } });
      findSum(recorder, { input: pixelCosts, count: total, result: { buffer: largestCost, index: 1 } });
      recordSteps(recorder, [kernelStep(paint, bindings, total)]);
      return recorder.read(largestCost, 8);
    });
    const [largest, sum] = new Float32Array(totals);
    return { largest, mean: sum / total };
  });
}
