import type { SourceFile } from '../../geometry/work/source-file.ts';
import type { NodeId } from '../../scene/document.ts';
import type { FitOptions, FitReport } from '../fit/fit.ts';
import type { ShrinkOptions, ShrinkReport } from '../fit/shrink.ts';
import { fitStore, type FitStatus } from '../fit/store.ts';
import type { PoseOptions, PoseReport } from '../poses/find-poses.ts';
import type { CaptureMeshOptions, CaptureMeshReport } from '../repair/capture-mesh.ts';
import type { Workbench } from '../workbench.ts';
import { sourceFiles } from './files.ts';

/** Training splats. See docs/reference/fitting.md and docs/reference/poses.md. */
export interface FittingApi {
  /** Finds the cameras of bare photos, of a zip of them or of a video. It leaves the scene as it is. */
  findPoses(files: readonly (File | SourceFile)[], options?: PoseOptions): Promise<PoseReport>;
  /** Trains splats from a capture's files, as a new object. It resolves at the end, however often it is paused. */
  fit(files: readonly (File | SourceFile)[], options?: FitOptions): Promise<FitReport>;
  /** Gives a finished fit more `steps`, by default half as many again. It works after a reload too. */
  fitFurther(id: NodeId, options?: Pick<FitOptions, 'steps'>): Promise<FitReport>;
  /** Makes a mesh of a finished fit, with a texture from its photos, and hides the splats. */
  meshCapture(id: NodeId, options?: CaptureMeshOptions): Promise<CaptureMeshReport>;
  /** Returns the progress and the scores of the latest fit. */
  fitStatus(): FitStatus | undefined;
  /** Pauses the fit, and puts the splats so far into its object. */
  pauseFit(): Promise<void>;
  /** Goes on with a paused fit. */
  resumeFit(): Promise<void>;
  /** Ends the fit at the step that it has reached. */
  finishFit(): Promise<void>;
  /**
   * Shows one of the latest fit's photos beside the splats, with a divider between them. Photos count from 0 in order
   * of name. Without an index, it ends the comparison.
   */
  showPhoto(index?: number): Promise<void>;
  /** Makes a copy with fewer splats, refitted to look the same, and hides the original. */
  shrink(id: NodeId, options: ShrinkOptions): Promise<ShrinkReport>;
}

const fitting = (workbench: Workbench): Promise<typeof import('../fit/fit.ts')> =>
  workbench.jobs.track(import('../fit/fit.ts'));

export const fittingApi = (workbench: Workbench): FittingApi => ({
  findPoses: (files, options) =>
    workbench.jobs.track(
      import('../poses/find-poses.ts').then(({ findPoses }) => findPoses(workbench, sourceFiles(files), options)),
    ),
  fit: async (files, options) => (await fitting(workbench)).fit(workbench, sourceFiles(files), options),
  fitFurther: async (id, options) => (await fitting(workbench)).fitFurther(workbench, id, options),
  meshCapture: (id, options) =>
    workbench.jobs.track(
      import('../repair/capture-mesh.ts').then(({ meshCapture }) => meshCapture(workbench, id, options)),
    ),
  fitStatus: () => structuredClone(fitStore(workbench).getState().status),
  pauseFit: async () => (await fitting(workbench)).pauseFit(workbench),
  resumeFit: async () => (await fitting(workbench)).resumeFit(workbench),
  finishFit: async () => (await fitting(workbench)).finishFit(workbench),
  showPhoto: (index) =>
    workbench.jobs.track(import('../fit/photo.ts').then(({ showPhoto }) => showPhoto(workbench, index))),
  shrink: (id, options) =>
    workbench.jobs.track(import('../fit/shrink.ts').then(({ shrinkNode }) => shrinkNode(workbench, id, options))),
});
