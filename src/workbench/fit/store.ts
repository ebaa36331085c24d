/** What the page knows of a fit. The code that runs one is fetched only when there is one. */
import { createStore } from 'zustand/vanilla';
import type { FitSettings, Quality } from '../../geometry/captures/fit-settings.ts';
import { Reaction } from '../../runtime/reaction.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import type { FitProgress } from '../../storage/fit-checkpoints.ts';
import type { ShownCapture } from '../poses/kept-capture.ts';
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

export function selectedCapture({ scene, session }: Workbench): SceneNode | undefined {
  const [id, another] = session.getState().selectedNodes;
  return id && !another ? scene.nodes.find((node) => node.id === id && node.capture) : undefined;
}

/**
 * From now on, ends a fit whose node or device has gone, takes up one that a node is still waiting for, and otherwise shows
 * the capture of a finished one.
 */
export function followFits(workbench: Workbench): Reaction {
  return new Reaction(workbench.jobs, {
    sources: [workbench.history, workbench.session],
    inputs: () => [workbench.scene.nodes, workbench.runtime.liveEngine, selectedCapture(workbench)?.id],
    async run() {
      if (!fitStore(workbench).getState().status && !workbench.scene.nodes.some((node) => node.fitting || node.capture))
        return;
      await (await import('./restore.ts')).followScene(workbench);
    },
  });
}
