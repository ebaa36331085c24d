import type { Gpu } from '../gpu/gpu.ts';
import { prepareSort } from '../primitives/sort.ts';
import { warmFinishing } from '../remesh/kernels.ts';
import { fieldKernel } from './grid.ts';
import { depositKernel } from './surfels.ts';

/** Starts the kernels of a reconstruction compiling side by side. A failure is reported by the stage that needs the kernel. */
export async function warmReconstruction(gpu: Gpu): Promise<void> {
  const requests = [
    fieldKernel('sort_samples', 'makeKeys'),
    fieldKernel('sort_samples', 'reorder'),
    fieldKernel('surfels'),
    depositKernel(false, false),
    fieldKernel('orient', 'look'),
    fieldKernel('orient', 'vote'),
    depositKernel(false, true),
    fieldKernel('transfer', 'poisson'),
    depositKernel(true, false),
    ...['probe', 'thicken', 'unite'].map((entry) => fieldKernel('sheets', entry)),
    fieldKernel('contour', 'signs'),
    fieldKernel('contour', 'placeVertices'),
    fieldKernel('paint'),
  ];
  prepareSort(gpu).catch(() => undefined);
  for (const request of requests) {
    gpu.kernels.compute(request).catch(() => undefined);
    // Linking holds up the page, so each gets a task of its own.
    await new Promise((resolve) => setTimeout(resolve));
  }
  await warmFinishing(gpu);
}
