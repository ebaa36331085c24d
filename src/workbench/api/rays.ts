import { bvhStore, type BvhState, type BvhView } from '../rays/bvh-store.ts';
import { setBvhView } from '../rays/bvh.ts';
import { trackWork } from '../idle.ts';
import type { RaycastOptions } from '../rays/raycast.ts';

export interface RaysApi {
  /** Six numbers a ray, origin and direction. For each, the nearest t > 0 in lengths of its direction, or Infinity. */
  raycast(rays: ArrayLike<number>, options?: RaycastOptions): Promise<Float32Array<ArrayBuffer>>;
  /** The viewport's tree: its settings and figures, which are current after `idle`. */
  bvh(): BvhState;
  setBvh(patch: Partial<BvhView>): void;
}

export const raysApi: RaysApi = {
  raycast: (rays, options) => trackWork(import('../rays/raycast.ts').then(({ raycast }) => raycast(rays, options))),
  bvh: () => structuredClone(bvhStore.getState()),
  setBvh: setBvhView,
};
