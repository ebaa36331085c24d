/** The capture that a finished fit was made from. Its photos stay in this browser, and are never part of the scene. */
import { withFormerPoses } from '../../formats/capture/former-poses.ts';
import type { Camera } from '../../geometry/cameras/camera.ts';
import { idealCamera, pinholeWithin, type Capture, type Photo } from '../../geometry/captures/capture.ts';
import { correctedCamera } from '../../geometry/captures/corrections.ts';
import { viewingDistance } from '../../geometry/captures/seed-splats.ts';
import type { Size } from '../../geometry/pictures/raster-image.ts';
import { withoutExif } from '../../engine/fit/photos.ts';
import { takeTurns } from '../../geometry/work/in-spans.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import type { SceneNode } from '../../scene/document.ts';
import { loadCheckpoint, type CaptureFiles, type FitState } from '../../storage/fit-checkpoints.ts';
import { perWorkbench, type Workbench } from '../workbench.ts';

export interface KeptCapture {
  readonly files: CaptureFiles;
  /** At the end of the fit. */
  readonly state: FitState;
}

/** A capture in the coordinates of its node. */
export interface ShownCapture {
  readonly capture: Capture;
  readonly files: CaptureFiles;
  readonly cameras: readonly Camera[];
  /** The usual distance from a camera to what it sees. */
  readonly distance: number;
}

/** By a node's `capture`, those that the browser's storage does not hold. A page without a viewport stores none. */
export const fittedCaptures = perWorkbench(() => new Map<string, KeptCapture>());

export const NO_CAPTURE = 'its photos are not in this browser. Drop them and fit them again';

/** Returns undefined if the node has none, or was fitted in another browser. */
export async function keptCaptureOf(workbench: Workbench, { capture }: SceneNode): Promise<KeptCapture | undefined> {
  if (capture === undefined) return undefined;
  const known = fittedCaptures(workbench).get(capture);
  const saved = known ? undefined : await loadCheckpoint(capture);
  if (!saved) return known;
  const { checkpoint, files } = saved;
  return { state: checkpoint, files: checkpoint.version === 1 ? withFormerPoses(files) : files };
}

async function sizeOf({ lens, blob }: Photo): Promise<Size> {
  if (lens.size) return lens.size;
  const bitmap = await createImageBitmap(await withoutExif(blob));
  const { width, height } = bitmap;
  bitmap.close();
  return { width, height };
}

/** Reads the poses again, with the cameras as the fit saw them. */
export async function readKeptCapture({ files, state }: KeptCapture, signal?: AbortSignal): Promise<ShownCapture> {
  const capture = await runInWorker('capture', { files, name: state.name }, { signal });
  const poses = capture.photos.map(({ worldFromView }) => worldFromView);
  const [distance, cameras] = [viewingDistance(poses, capture.points), [] as Camera[]];
  for (const photo of capture.photos) {
    await takeTurns(signal);
    const [stored, { distortion }] = [await sizeOf(photo), photo.lens];
    const zoom = Math.min(1, state.settings.maxSide / Math.max(stored.width, stored.height));
    const [width, height] = [stored.width, stored.height].map((side) => Math.max(1, Math.round(zoom * side)));
    const ideal = idealCamera(photo, stored, { width, height });
    const [camera, correction] = [
      distortion ? pinholeWithin(ideal, distortion) : ideal,
      state.corrections?.[cameras.length],
    ];
    cameras.push(correction ? correctedCamera(camera, correction) : camera);
  }
  return { capture, files, cameras, distance };
}
