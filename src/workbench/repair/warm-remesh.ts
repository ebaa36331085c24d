import type { Gpu } from '../../engine/gpu/gpu.ts';
import { prepareDescribe } from '../../engine/mesh/describe.ts';
import { warmKernels, warmMeasuring } from '../../engine/remesh/kernels.ts';
import { warmSimplify } from '../../engine/simplify/simplify.ts';
import type { RemeshSettings } from '../../geometry/meshes/remesh-settings.ts';

/** Starts compiling all that a remesh of triangles will need. A failure is reported by the stage that needs the kernel. */
export function warmRemesh(gpu: Gpu, settings: RemeshSettings): void {
  warmKernels(gpu, settings);
  warmMeasuring(gpu);
  prepareDescribe(gpu).catch(() => undefined);
  if (settings.merge) warmSimplify(gpu, { maxError: 1 });
  if (settings.faces) warmSimplify(gpu, settings);
}
