import type { SourceFile } from '../../formats/source.ts';
import type { NodeId } from '../../scene/document.ts';
import { fitStore, type FitStatus } from '../fit/store.ts';
import type { FitOptions, FitReport } from '../fit/fit.ts';
import { trackWork } from '../idle.ts';
import type { ShrinkOptions, ShrinkReport } from '../fit/shrink.ts';
import type { PoseOptions, PoseReport } from '../poses/find-poses.ts';
import { sourceFiles } from './files.ts';

export interface FittingApi {
  /** Finds the cameras of bare photos, of a zip of them or of a video. It leaves the scene as it is. */
  findPoses(files: readonly (File | SourceFile)[], options?: PoseOptions): Promise<PoseReport>;
  /** Trains splats from a capture's files, as a new node. Resolves at the end, however often it is paused. */
  fit(files: readonly (File | SourceFile)[], options?: FitOptions): Promise<FitReport>;
  /** Of the latest fit. */
  fitStatus(): FitStatus | undefined;
  pauseFit(): Promise<void>;
  resumeFit(): Promise<void>;
  /** Ends the fit at the step that it has reached. */
  finishFit(): Promise<void>;
  /** Wipes the viewport against one of the latest fit's photos, by its place in order of name. Without one, ends that. */
  showPhoto(index?: number): Promise<void>;
  /** Puts fewer splats, refitted to look the same, in a node's place, and hides it. */
  shrink(id: NodeId, options: ShrinkOptions): Promise<ShrinkReport>;
}

const fitting = (): Promise<typeof import('../fit/fit.ts')> => trackWork(import('../fit/fit.ts'));

export const fittingApi: FittingApi = {
  findPoses: (files, options) =>
    trackWork(import('../poses/find-poses.ts').then(({ findPoses }) => findPoses(sourceFiles(files), options))),
  fit: async (files, options) => (await fitting()).fit(sourceFiles(files), options),
  fitStatus: () => structuredClone(fitStore.getState().status),
  pauseFit: async () => (await fitting()).pauseFit(),
  resumeFit: async () => (await fitting()).resumeFit(),
  finishFit: async () => (await fitting()).finishFit(),
  showPhoto: (index) => trackWork(import('../fit/photo.ts').then(({ showPhoto }) => showPhoto(index))),
  shrink: (id, options) => trackWork(import('../fit/shrink.ts').then(({ shrinkNode }) => shrinkNode(id, options))),
};
