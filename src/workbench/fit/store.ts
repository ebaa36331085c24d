/** What the page knows of a fit. The code that runs one is fetched only when there is one. */
import { createStore } from 'zustand/vanilla';
import type { Camera } from '../../geometry/cameras/camera.ts';
import type { Capture } from '../../geometry/captures/capture.ts';
import type { FitSettings, Quality } from '../../geometry/captures/fit-settings.ts';
import { Reaction } from '../../runtime/reaction.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import type { CaptureFiles, FitProgress } from '../../storage/fit-checkpoints.ts';
import { perWorkbench, type Workbench } from '../workbench.ts';

export interface FitStatus extends FitProgress {
  readonly node: NodeId;
  readonly name: string;
  /** `saving` lies between running and either of the other two. */
  readonly state: 'running' | 'saving' | 'paused' | 'done';
  readonly settings: FitSettings;
  readonly splats: number;
  readonly secondsLeft?: number;
  readonly warnings: readonly string[];
}

/** The capture of the latest fit, in the coordinates of its node. */
export interface ShownCapture {
  readonly capture: Capture;
  readonly files: CaptureFiles;
  readonly cameras: readonly Camera[];
  /** The usual distance from a camera to what it sees. */
  readonly distance: number;
}

interface FitState {
  readonly status?: FitStatus;
  readonly shown?: ShownCapture;
  readonly showsCameras: boolean;
  /** Of the next capture that is dropped. */
  readonly quality: Quality;
}

export const fitStore = perWorkbench(() => createStore<FitState>(() => ({ showsCameras: true, quality: 'standard' })));

export function chooseQuality(workbench: Workbench, quality: Quality): void {
  fitStore(workbench).setState({ quality });
}

/** While a fit runs, its node's asset is out of date. */
export function refuseWhileFitting(workbench: Workbench, { id, name }: SceneNode): void {
  const { status } = fitStore(workbench).getState();
  if (status?.node !== id || status.state === 'paused' || status.state === 'done') return;
  throw new Error(`${name}: it is being fitted. Pause or finish that first.`);
}

/** From now on, ends a fit whose node or device has gone, and takes up one that a node is still waiting for. */
export function followFits(workbench: Workbench): Reaction {
  return new Reaction(workbench.jobs, {
    sources: [workbench.history, workbench.session],
    inputs: () => [workbench.scene.nodes, workbench.runtime.liveEngine],
    async run() {
      if (!fitStore(workbench).getState().status && !workbench.scene.nodes.some((node) => node.fitting)) return;
      await (await import('./fit.ts')).followScene(workbench);
    },
  });
}
