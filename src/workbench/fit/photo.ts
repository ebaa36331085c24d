import { loadPhoto } from '../../engine/fit/photos.ts';
import { HandleGroup } from '../../engine/gpu/handle-group.ts';
import { principalPoint, type Camera } from '../../geometry/cameras/camera.ts';
import { clamp } from '../../geometry/maths/clamp.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { CameraPose } from '../../scene/document.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { rolledTo } from '../../scene/view-pose.ts';
import { setCamera } from '../view/camera.ts';
import { currentEngine } from '../engine.ts';
import { fittedNode } from './node.ts';
import { endComparison, fitStore, ownCamera, type ShownCapture } from './store.ts';
import { requestFrame, viewportAspect } from '../view/frames.ts';

/** An overview stands this many viewing distances behind a camera, and this many above it. */
const [BEHIND, ABOVE] = [0.9, 0.45];
const OVERVIEW_DEGREES = 50;

let latestAsked: number | undefined;

function current(): ShownCapture & { readonly worldFromCapture: mat4.Mat4 } {
  const { shown, status } = fitStore.getState();
  const node = status && fittedNode(status.node);
  if (!shown || !node) throw new Error('There is no capture.');
  return { ...shown, worldFromCapture: worldFromModel(node) };
}

/** The viewport's camera at a photo's, wide enough for all of the photo. */
function poseAt(camera: Camera, worldFromView: mat4.Mat4, distance: number): CameraPose {
  const [cx, cy] = principalPoint(camera);
  const across = Math.max(cx, camera.width - cx) / camera.fx / viewportAspect();
  const fieldOfViewDegrees =
    (360 / Math.PI) * Math.atan(Math.max(across, Math.max(cy, camera.height - cy) / camera.fy));
  const [position, target] = [mat4.column(worldFromView, 3), mat4.transformPoint(worldFromView, [0, 0, distance])];
  const pose = {
    position,
    target,
    fieldOfViewDegrees: clamp(fieldOfViewDegrees, 1, 170),
    orthographic: undefined,
  };
  return rolledTo(pose, mat4.column(worldFromView, 1));
}

/** Moves the viewport to where it sees the subject with the cameras around it. */
export function lookOverCapture(): void {
  const { cameras, distance, worldFromCapture } = current();
  const worldFromView = mat4.multiply(worldFromCapture, cameras[0].worldFromView);
  const [position, target] = (
    [
      [0, -ABOVE * distance, -BEHIND * distance],
      [0, 0, distance],
    ] as const
  ).map((point) => mat4.transformPoint(worldFromView, point));
  setCamera({
    position,
    target,
    fieldOfViewDegrees: OVERVIEW_DEGREES,
    orthographic: undefined,
    rollDegrees: undefined,
  });
}

export function showCameras(showsCameras: boolean): void {
  fitStore.setState({ showsCameras });
  requestFrame();
}

/** Stands the viewport where a photo was taken and lays the photo over it, until the camera moves. Without an index, ends that. */
export async function showPhoto(index?: number): Promise<void> {
  latestAsked = index;
  if (index === undefined) {
    endComparison();
    return requestFrame();
  }
  const { capture, cameras, distance, worldFromCapture } = current();
  const camera = cameras[index] as Camera | undefined;
  if (!camera) throw new RangeError(`The photos are numbered from 0 to ${cameras.length - 1}.`);
  const [{ gpu }, handles] = [await currentEngine(), new HandleGroup()];
  try {
    const limits = { maxSide: Math.max(camera.width, camera.height), maxPixels: Infinity };
    const { photo } = await loadPhoto(gpu, handles, capture.photos[index], limits);
    const pixels = new Uint8ClampedArray(await gpu.submit('read photo', (recorder) => recorder.readTexture(photo)));
    if (latestAsked !== index || fitStore.getState().shown?.capture !== capture) return;
    for (let at = 0; at < pixels.length; at++)
      if (at % 4 < 3 && pixels[at | 3] < 255) pixels[at] *= 255 / pixels[at | 3];
    const own = ownCamera();
    // The photo before this one must not take the coming move for the end of the comparison.
    fitStore.setState({ photo: undefined });
    setCamera(poseAt(camera, mat4.multiply(worldFromCapture, camera.worldFromView), distance));
    const image = new ImageData(pixels, photo.raw.width);
    const shown = { index, image, camera: { photo: sessionStore.getState().camera, own } };
    fitStore.setState({ photo: shown });
    const stop = sessionStore.subscribe((now, before) => {
      if (now.camera === before.camera) return;
      stop();
      if (fitStore.getState().photo === shown) endComparison();
    });
  } finally {
    handles.release();
  }
}
