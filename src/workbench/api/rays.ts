import type { RaycastOptions } from '../../runtime/rays/raycast.ts';
import type { BvhSettings } from '../../runtime/state.ts';
import { bvhState, setBvhView, type BvhState } from '../rays/bvh.ts';
import type { Workbench } from '../workbench.ts';

export interface RaysApi {
  /** Six numbers a ray, origin and direction. For each, the nearest t > 0 in lengths of its direction, or Infinity. */
  raycast(rays: ArrayLike<number>, options?: RaycastOptions): Promise<Float32Array<ArrayBuffer>>;
  /** The viewport's tree: its settings and figures, which are current after `idle`. */
  bvh(): BvhState;
  setBvh(patch: Partial<BvhSettings>): void;
}

export const raysApi = (workbench: Workbench): RaysApi => ({
  raycast: (rays, options) =>
    workbench.jobs.track(
      import('../../runtime/rays/raycast.ts').then(({ raycast }) => raycast(workbench.runtime, rays, options)),
    ),
  bvh: () => structuredClone(bvhState(workbench)),
  setBvh: (patch) => setBvhView(workbench, patch),
});
