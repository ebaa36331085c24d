import type { Quality } from '../../geometry/rays/bvh-quality.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { prepareLeaves } from './build-bottom.ts';
import { prepareBuildTools } from './build-tools.ts';
import { preparePlacing } from './top-level.ts';

/** Starts compiling, side by side, all that building a BVH of meshes needs. A failure is reported by the build. */
export function warmBvh(gpu: Gpu, quality: Quality): void {
  const tools = prepareBuildTools(gpu, quality, new AbortController().signal);
  void Promise.allSettled([tools, prepareLeaves(gpu), preparePlacing(gpu)]);
}
