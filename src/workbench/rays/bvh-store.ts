import { createStore } from 'zustand/vanilla';
import type { RayCosts } from '../../engine/bvh/cost-map.ts';
import type { BvhStats } from '../../engine/bvh/scene-bvh.ts';
import type { Quality } from '../../geometry/rays/bvh-quality.ts';

export interface BvhView {
  /** The viewport shows what each pixel's ray costs. */
  readonly costMap: boolean;
  /** Of the viewport's tree. The path tracer builds its own. */
  readonly quality: Quality;
}

export interface BvhState extends BvhView {
  readonly stats?: BvhStats;
  /** Of the last heat map. */
  readonly rayCosts?: RayCosts;
}

export const bvhStore = createStore<BvhState>(() => ({ costMap: false, quality: 'fast' }));
