/** What the page knows of a fit. The code that runs one is fetched only when there is one. */
import { createStore } from 'zustand/vanilla';
import type { GpuModel } from '../../engine/frame/gpu-model.ts';
import type { Camera } from '../../geometry/cameras/camera.ts';
import type { Capture } from '../../geometry/captures/capture.ts';
import type { FitSettings } from '../../geometry/captures/fit-settings.ts';
import type { CameraPose, NodeId, SceneNode } from '../../scene/document.ts';
import { currentScene } from '../../scene/scene-store.ts';
import { sessionStore } from '../../scene/session-store.ts';
import type { CaptureFiles, FitProgress } from '../../storage/fit-checkpoints.ts';
import type { Engine, NodeObject } from '../engine.ts';
import { Follower } from '../follower.ts';
import { withOwnLens, type BorrowedCamera } from './own-lens.ts';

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
  /** The splats as they are now. The viewport draws them in the place of the node's asset. */
  readonly live?: { readonly engine: Engine; readonly model: GpuModel };
  /** The photo that the viewport is wiped against, as the fit sees it. */
  readonly photo?: { readonly index: number; readonly image: ImageData; readonly camera: BorrowedCamera };
}

export const fitStore = createStore<FitState>(() => ({ showsCameras: true }));

/** The viewport's camera, without the roll and the lens that a comparison with a photo has lent it. */
export function ownCamera(): CameraPose {
  const [{ camera }, { photo }] = [sessionStore.getState(), fitStore.getState()];
  return photo ? withOwnLens(camera, photo.camera) : camera;
}

/** Takes the photo away, and leaves the camera where it stands with its own roll and lens. */
export function endComparison(): void {
  if (!fitStore.getState().photo) return;
  const camera = ownCamera();
  fitStore.setState({ photo: undefined });
  sessionStore.setState({ camera });
}

export function withLiveFit(engine: Engine, objects: NodeObject[]): NodeObject[] {
  const { status, live } = fitStore.getState();
  if (live?.engine !== engine) return objects;
  return objects.map((object) => (object.node === status?.node ? { ...object, model: live.model } : object));
}

/** While a fit runs, its node's asset is out of date. */
export function refuseWhileFitting({ id, name }: SceneNode): void {
  const { status } = fitStore.getState();
  if (status?.node !== id || status.state === 'paused' || status.state === 'done') return;
  throw new Error(`${name}: it is being fitted. Pause or finish that first.`);
}

/** Ends a fit whose node or device has gone, and takes up one that a node is still waiting for. */
export const fitFollower = new Follower(async () => {
  // The view-only page saves nothing, so a fit that ended there would use up its checkpoint and keep no result.
  if (sessionStore.getState().viewOnly) return;
  if (!fitStore.getState().status && !currentScene().nodes.some((node) => node.fitting)) return;
  await (await import('./fit.ts')).followScene();
});
