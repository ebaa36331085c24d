import type { RaycastOptions } from '../../runtime/rays/raycast.ts';
import type { BvhSettings } from '../../runtime/state.ts';
import { bvhState, setBvhView, type BvhState } from '../rays/bvh.ts';
import type { Workbench } from '../workbench.ts';

/** Casting rays. */
export interface RaysApi {
  /**
   * Casts rays at the visible objects in their present pose. Each ray is six numbers: its origin and its direction. The
   * result has each ray's nearest t > 0 in lengths of its direction, or Infinity for a miss. Each call builds a tree,
   * so cast rays in batches.
   */
  raycast(rays: ArrayLike<number>, options?: RaycastOptions): Promise<Float32Array<ArrayBuffer>>;
  /** Returns the settings and figures of the tree that the viewport picks with. They are current after `idle`. */
  bvh(): BvhState;
  /**
   * Sets that tree's quality, and shows or hides its ray cost map. `lazy` leaves it unbuilt until the first pick, which
   * saves time and memory in a script that never picks.
   */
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
