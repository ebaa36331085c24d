import type { MapFigures } from '../../geometry/compare/deviation.ts';
import type { FaultKind } from '../../geometry/meshes/faults.ts';
import type { HealthReport } from '../../ops/health/report.ts';
import type { MeshMeasures } from '../../ops/parts/measure.ts';
import type { RemeshEstimate } from '../../ops/remesh/estimate.ts';
import type { NodeId } from '../../scene/document.ts';
import type { Scope } from '../node-model.ts';
import type { CompareOptions } from '../repair/compare.ts';
import type { HealthOptions } from '../repair/health.ts';
import { estimateRemeshOf, remeshNode, type RemeshOptions, type RemeshReport } from '../repair/remesh.ts';
import type { RestructureOptions, RestructureReport } from '../repair/restructure.ts';
import { simplifyNode, type SimplifyOptions, type SimplifyReport } from '../repair/simplify.ts';
import { endComparison, type ComparisonView } from '../repair/store.ts';
import type { Workbench } from '../workbench.ts';

/** Checking and remeshing. See docs/reference/health.md and docs/reference/remesh.md. */
export interface RepairApi {
  /** Makes one watertight solid of one object or several, and hides them. */
  remesh(ids: NodeId | readonly NodeId[], options?: RemeshOptions): Promise<RemeshReport>;
  /** Returns the voxel size of a remesh, and about how many triangles and bytes of GPU memory it would take. */
  estimateRemesh(ids: NodeId | readonly NodeId[], options?: RemeshOptions): Promise<RemeshEstimate>;
  /** Checks a mesh for holes, non-manifold and flipped parts, intersections and thin walls. */
  health(id: NodeId, options?: HealthOptions): Promise<HealthReport>;
  /**
   * Marks these kinds of fault in the viewport, in place of any earlier marks. An empty list marks none. It checks the
   * object first, unless that has been done.
   */
  highlight(id: NodeId, kinds: readonly FaultKind[]): Promise<void>;
  /** Shows a result against its source in the viewport. A map of `'deviation'` also returns its figures. */
  compare(id: NodeId, view: ComparisonView, options?: CompareOptions): Promise<MapFigures | undefined>;
  /** Shows the result by itself again. */
  endComparison(): void;
  /** Makes a copy of a mesh with at most `faces` triangles and the same look, and hides the original. */
  simplify(id: NodeId, options: SimplifyOptions): Promise<SimplifyReport>;
  /** Replaces a mesh with a copy in which each part, or each of `parts`, has its connected pieces as children. */
  splitParts(id: NodeId, options?: RestructureOptions): Promise<RestructureReport>;
  /** Replaces a mesh with a copy in which all its parts, or `parts`, are one. */
  joinParts(id: NodeId, options?: RestructureOptions): Promise<RestructureReport>;
  /**
   * Returns the size, area and volume of a mesh or of some of its parts, in the scene's unit. `volume` is absent unless
   * they are watertight.
   */
  measure(id: NodeId, options?: Scope): Promise<MeshMeasures>;
}

export const repairApi = (workbench: Workbench): RepairApi => ({
  remesh: (ids, options) => remeshNode(workbench, ids, options),
  estimateRemesh: (ids, settings) => estimateRemeshOf(workbench, ids, settings),
  health: (id, options) =>
    workbench.jobs.track(import('../repair/health.ts').then(({ checkNode }) => checkNode(workbench, id, options))),
  highlight: (id, kinds) =>
    workbench.jobs.track(import('../repair/health.ts').then(({ highlight }) => highlight(workbench, id, kinds))),
  compare: (...given) =>
    workbench.jobs.track(import('../repair/compare.ts').then(({ compare }) => compare(workbench, ...given))),
  splitParts: (...given) =>
    workbench.jobs.track(
      import('../repair/restructure.ts').then(({ restructure }) => restructure(workbench, 'split', ...given)),
    ),
  joinParts: (...given) =>
    workbench.jobs.track(
      import('../repair/restructure.ts').then(({ restructure }) => restructure(workbench, 'join', ...given)),
    ),
  measure: (...given) =>
    workbench.jobs.track(import('../repair/measure.ts').then(({ measureNode }) => measureNode(workbench, ...given))),
  endComparison: () => endComparison(workbench),
  simplify: (id, options) => simplifyNode(workbench, id, options),
});
