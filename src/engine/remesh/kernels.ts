import type { RemeshMode } from '../../geometry/remesh-settings.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Kernel } from '../gpu/kernels.ts';

/** Each is a file of `shaders/remesh`, and after a colon an entry point other than "main". */
const BOTH_MODES = [
  'seed:countRows',
  'seed:markBricks',
  'seed:countBricks',
  'seed:listBricks',
  'mark',
  'cells:findCells',
  'cells:listCells',
  'cells:classifyCells',
  'cells:measureLayers',
  'distance',
  'crossings',
  'quads',
  'vertices',
] as const;

const SOLID_MODE = [
  'mark:withBlockedEdges',
  'flood:countRegions',
  'flood:listRegions',
  'flood:linkRegions',
  'flood:collectOutside',
  'gaps',
  'thin:findBodies',
  'thin:dilate',
  'thin:findStrays',
  'thin:findSheets',
  'thin:thicken',
  'thin:dropCrumbs',
  'hits',
] as const;

export type KernelName = (typeof BOTH_MODES)[number] | (typeof SOLID_MODE)[number];

export function remeshKernel(gpu: Gpu, name: KernelName): Promise<Kernel> {
  const [file, entry] = name.split(':');
  return gpu.kernels.compute({ name: `remesh/${file}`, entry });
}

/** Starts all of a mode's kernels compiling side by side. A failure is reported by the stage that needs the kernel. */
export function warmKernels(gpu: Gpu, mode: RemeshMode): void {
  const names = mode === 'solid' ? [...BOTH_MODES, ...SOLID_MODE] : BOTH_MODES;
  void Promise.allSettled(names.map((name) => remeshKernel(gpu, name)));
}
