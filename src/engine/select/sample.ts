import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Kernel } from '../gpu/kernels.ts';
import { pagesOf, uploadFor, workgroupsFor, type Cloud } from './pages.ts';

export type SplatSample = {
  /** In the world. */
  readonly position: Vec3;
  /** Without its SH, from 0 to 1. */
  readonly color: Vec3;
};

export const compileSample = (gpu: Gpu): Promise<Kernel> => gpu.kernels.compute({ name: 'select/sample' });

/** The splats with these numbers. */
export async function sampleSplats(gpu: Gpu, cloud: Cloud, indices: Uint32Array<ArrayBuffer>): Promise<SplatSample[]> {
  if (indices.length === 0) return [];
  const kernel = await compileSample(gpu);
  const layout = kernel.struct('Sample');
  const pages = pagesOf(cloud);
  const size = layout.size * indices.length;
  const bytes = await gpu.submit('sample splats', (recorder) => {
    const buffers = { wanted: uploadFor(gpu, recorder, indices), samples: recorder.scratch('splat samples', size) };
    for (const { stored, page } of pages) {
      const sampling = { page, count: indices.length };
      recorder.dispatch(kernel, { ...stored, ...buffers, sampling }, workgroupsFor(indices.length));
    }
    return recorder.read(buffers.samples, size);
  });
  const view = new DataView(bytes);
  return Array.from(indices, (index, at) => {
    const { position, color } = layout.read(view, at * layout.size) as SplatSample;
    const { worldFromStored } = pages.findLast(({ page }) => page.firstBit <= index)!;
    return { position: mat4.transformPoint(worldFromStored, position), color };
  });
}
