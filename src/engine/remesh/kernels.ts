import { MAX_VISITED_THICKNESS, type RemeshSettings } from '../../geometry/meshes/remesh-settings.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Kernel } from '../gpu/kernels.ts';
import { prepareScan } from '../primitives/scan.ts';

/** Each is a file of `shaders/remesh`, and after a colon an entry point other than "main". */
const BOTH_MODES = [
  'seed:toVoxels',
  'seed:countRows',
  'seed:markBricks',
  'seed:countBricks',
  'seed:listBricks',
  'mark',
  'distance',
  'crossings',
  'vertices',
] as const;

/** From signs to a finished solid. A dense field needs only these. */
const FINISHING = [
  'cells:findCells',
  'cells:listCells',
  'cells:classifyCells',
  'cells:measureLayers',
  'quads',
  'finish:settle',
  'finish:chooseDiagonals',
  'faults',
  'mend:planMoves',
  'mend:makeMoves',
  'pieces:separate',
  'pieces:link',
  'pieces:countRoots',
  'pieces:label',
  'pieces:measure',
  'finish:listTriangles',
] as const;

const DROPPING = ['pieces:countKeptVertices', 'pieces:countKeptQuads', 'pieces:keep'] as const;
const MEASURING = ['probes:countAreas', 'probes:place', 'probes:tally'] as const;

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

const SHAPING = ['carve:subtract', 'carve:cut'] as const;
const THICKENING = ['sheets:count', 'sheets:list'] as const;

export type KernelName = (
  | typeof BOTH_MODES
  | typeof SOLID_MODE
  | typeof SHAPING
  | typeof THICKENING
  | typeof FINISHING
  | typeof DROPPING
  | typeof MEASURING
)[number];

export function remeshKernel(gpu: Gpu, name: KernelName): Promise<Kernel> {
  const [file, entry] = name.split(':');
  return gpu.kernels.compute({ name: `remesh/${file}`, entry });
}

/** They take longest to compile, and so start first although they are needed last. */
const SLOWEST: readonly KernelName[] = ['faults', 'mend:planMoves', 'crossings', 'pieces:measure'];

const linked = new WeakMap<Gpu, Set<string>>();

/** Starts kernels compiling side by side. A failure is reported by the stage that needs the kernel. */
async function warm(gpu: Gpu, names: readonly KernelName[]): Promise<void> {
  prepareScan(gpu).catch(() => undefined);
  for (const file of new Set(names.map((name) => name.split(':')[0]))) {
    void Promise.allSettled(names.filter((name) => name.split(':')[0] === file).map((name) => remeshKernel(gpu, name)));
    // Linking a file holds up the page, and is over once the next task runs.
    if (linked.get(gpu)?.has(file)) continue;
    linked.set(gpu, (linked.get(gpu) ?? new Set<string>()).add(file));
    await new Promise((resolve) => setTimeout(resolve));
  }
}

export function warmKernels(gpu: Gpu, settings: RemeshSettings): Promise<void> {
  const { mode, thickness, offset, hollow, cut, minPart, drop } = settings;
  const isThick = thickness > MAX_VISITED_THICKNESS;
  return warm(gpu, [
    ...SLOWEST,
    ...BOTH_MODES,
    ...(mode === 'solid' ? SOLID_MODE : []),
    ...(offset || hollow || cut || isThick ? SHAPING : []),
    ...(isThick ? THICKENING : []),
    ...FINISHING,
    ...(minPart || drop ? DROPPING : []),
  ]);
}

export const warmFinishing = (gpu: Gpu): Promise<void> => warm(gpu, ['seed:toVoxels', ...FINISHING, ...DROPPING]);
export const warmMeasuring = (gpu: Gpu): Promise<void> => warm(gpu, MEASURING);
