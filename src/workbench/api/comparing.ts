import type { DeviationFigures } from '../../geometry/compare/deviation.ts';
import type { PointLook } from '../../geometry/points/point-look.ts';
import type { NodeId } from '../../scene/document.ts';
import type { AlignOptions, AlignReport } from '../compare/align.ts';
import type { DeviationOptions } from '../compare/deviation.ts';
import type { DeviationFormat } from '../compare/export-deviation.ts';
import { endDeviation } from '../compare/store.ts';
import { setPointLook } from '../editing/point-look.ts';
import type { Workbench } from '../workbench.ts';

/** Aligning and comparing. See docs/reference/comparing.md. */
export interface ComparingApi {
  /** Moves a mesh, a point cloud or splats onto another, as one undo step. */
  align(id: NodeId, reference: NodeId, options?: AlignOptions): Promise<AlignReport>;
  /** Measures an object's signed distances from a reference, and shows them as a colour map in its place. */
  deviation(id: NodeId, reference: NodeId, options?: DeviationOptions): Promise<DeviationFigures>;
  /** Returns the deviation that is on show, as a table (`'csv'`) or a report of one page (`'html'`). */
  exportDeviation(format: DeviationFormat): Promise<File>;
  /** Removes the colour map, and shows both objects again. */
  endDeviation(): void;
  /** Chooses how a point cloud is coloured, and whether it has eye-dome lighting. */
  setPointLook(id: NodeId, look: PointLook): void;
}

export const comparingApi = (workbench: Workbench): ComparingApi => ({
  align: (...given) =>
    workbench.jobs.track(import('../compare/align.ts').then(({ align }) => align(workbench, ...given))),
  deviation: (...given) =>
    workbench.jobs.track(import('../compare/deviation.ts').then(({ deviation }) => deviation(workbench, ...given))),
  exportDeviation: (format) =>
    workbench.jobs.track(
      import('../compare/export-deviation.ts').then(({ exportDeviation }) => exportDeviation(workbench, format)),
    ),
  endDeviation: () => endDeviation(workbench),
  setPointLook: (id, look) => setPointLook(workbench, id, look),
});
