import type { RemeshSettings } from '../../geometry/meshes/remesh-settings.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Kernel } from '../gpu/kernels.ts';
import { prepareScan } from '../primitives/scan.ts';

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

const SHAPING = ['carve:combine', 'carve:cut'] as const;

export type KernelName = (typeof BOTH_MODES | typeof SOLID_MODE | typeof SHAPING)[number];

export function remeshKernel(gpu: Gpu, name: KernelName): Promise<Kernel> {
  const [file, entry] = name.split(':');
  return gpu.kernels.compute({ name: `remesh/${file}`, entry });
}

/** Starts all of a run's kernels compiling side by side. A failure is reported by the stage that needs the kernel. */
export function warmKernels(gpu: Gpu, { mode, offset, hollow, cut }: RemeshSettings): void {
  const names = [...BOTH_MODES, ...(mode === 'solid' ? SOLID_MODE : []), ...(offset || hollow || cut ? SHAPING : [])];
  void Promise.allSettled([prepareScan(gpu), ...names.map((name) => remeshKernel(gpu, name))]);
}
