import type { RayCosts } from '../../engine/bvh/cost-map.ts';
import type { BvhStats } from '../../engine/bvh/scene-bvh.ts';
import { QUALITIES } from '../../geometry/rays/bvh-quality.ts';
import type { BvhSettings } from '../../runtime/state.ts';
import type { Workbench } from '../workbench.ts';

export interface BvhState extends BvhSettings {
  readonly stats?: BvhStats;
  /** The figures of the last ray cost map. */
  readonly rayCosts?: RayCosts;
}

export function bvhState(workbench: Workbench): BvhState {
  const { bvhView, bvhStats: stats, rayCosts } = workbench.session.getState();
  return { ...bvhView, ...(stats && { stats }), ...(rayCosts && { rayCosts }) };
}

export function setBvhView(workbench: Workbench, patch: Partial<BvhSettings>): void {
  const { costMap, quality, lazy } = { ...workbench.session.getState().bvhView, ...patch };
  if (!QUALITIES.includes(quality)) throw new RangeError(`quality must be ${QUALITIES.join(', ')}, not ${quality}`);
  workbench.session.setState({ bvhView: { costMap: Boolean(costMap), quality, ...(lazy && { lazy: true }) } });
}
