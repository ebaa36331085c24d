import { halvesPerRow } from '../../geometry/splats/pack-splats.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { HandleGroup } from '../gpu/handle-group.ts';
import type { GpuSplatPage, GpuSplats } from '../splats/gpu-splats.ts';

/** What a splat takes of each buffer of a page without a palette. */
const bytesPerSplat = ({ shDegree }: GpuSplats): Record<'storedCenters' | 'storedShapes' | 'storedSh', number> => ({
  storedCenters: 16,
  storedShapes: 20,
  storedSh: 2 * halvesPerRow(shDegree),
});

/** Room for `count` splats of the same kind as `like`, each with its own SH. The buffers go into `held`. */
export function blankPage(gpu: Gpu, held: HandleGroup, like: GpuSplats, count: number): GpuSplatPage {
  const buffers = Object.entries(bytesPerSplat(like)).map(([name, bytes]) => [
    name,
    held.add(gpu.memory.createBuffer({ label: 'level of detail', owner: 'levels', size: Math.max(16, bytes * count) })),
  ]);
  return { count, ...Object.fromEntries(buffers) } as GpuSplatPage;
}

/** A copy of a run of the splats of a set that has one page and no palette. */
export function copyOfRun(gpu: Gpu, held: HandleGroup, set: GpuSplats, first: number, count: number): GpuSplats {
  const [page, sizes] = [blankPage(gpu, held, set, count), bytesPerSplat(set)];
  gpu.submit('copy splats', (recorder) => {
    for (const name of Object.keys(sizes) as (keyof typeof sizes)[])
      recorder.copy(set.pages[0][name], page[name], sizes[name] * count, sizes[name] * first);
  });
  return set.withPages([page]);
}
