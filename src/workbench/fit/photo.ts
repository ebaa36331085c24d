import { loadPhoto } from '../../engine/fit/photos.ts';
import { HandleGroup } from '../../engine/gpu/handle-group.ts';
import { principalPoint, type Camera } from '../../geometry/cameras/camera.ts';
import { clamp } from '../../geometry/maths/clamp.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { CameraPose } from '../../scene/document.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { rolledTo } from '../../scene/view-pose.ts';
import type { ShownCapture } from '../poses/kept-capture.ts';
import { hidePhoto, ownCamera, setCamera } from '../view/camera.ts';
import { perWorkbench, type Workbench } from '../workbench.ts';
import { fittedNode } from './node.ts';
import { fitStore } from './store.ts';

/** An overview stands this many viewing distances behind a camera, and this many above it. */
const [BEHIND, ABOVE] = [0.9, 0.45];
const OVERVIEW_DEGREES = 50;

const askedOf = perWorkbench((): { latest?: number } => ({}));

function current(workbench: Workbench): ShownCapture & { readonly worldFromCapture: mat4.Mat4 } {
  const { shown, status } = fitStore(workbench).getState();
  const node = status && fittedNode(workbench, status.node);
  if (!shown || !node) throw new Error('There is no capture.');
  return { ...shown, worldFromCapture: worldFromModel(node) };
}

/** The viewport's camera at a photo's, wide enough for all of the photo. */
function poseAt(workbench: Workbench, camera: Camera, worldFromView: mat4.Mat4, distance: number): CameraPose {
  const [cx, cy] = principalPoint(camera);
  const across = Math.max(cx, camera.width - cx) / camera.fx / workbench.runtime.screen.aspect;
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
export function lookOverCapture(workbench: Workbench): void {
  const { cameras, distance, worldFromCapture } = current(workbench);
  const worldFromView = mat4.multiply(worldFromCapture, cameras[0].worldFromView);
  const [position, target] = (
    [
      [0, -ABOVE * distance, -BEHIND * distance],
      [0, 0, distance],
    ] as const
  ).map((point) => mat4.transformPoint(worldFromView, point));
  setCamera(workbench, {
    position,
    target,
    fieldOfViewDegrees: OVERVIEW_DEGREES,
    orthographic: undefined,
    rollDegrees: undefined,
  });
}

export function showCameras(workbench: Workbench, showsCameras: boolean): void {
  fitStore(workbench).setState({ showsCameras });
}

/** Stands the viewport where a photo was taken and lays the photo over it, until the camera moves. Without an index, ends that. */
export async function showPhoto(workbench: Workbench, index?: number): Promise<void> {
  askedOf(workbench).latest = index;
  if (index === undefined) return hidePhoto(workbench);
  const { capture, cameras, distance, worldFromCapture } = current(workbench);
  const camera = cameras[index] as Camera | undefined;
  if (!camera) throw new RangeError(`The photos are numbered from 0 to ${cameras.length - 1}.`);
  const [{ gpu }, handles] = [await workbench.runtime.engine(), new HandleGroup()];
  try {
    const limits = { maxSide: Math.max(camera.width, camera.height), maxPixels: Infinity };
    const { photo } = await loadPhoto(gpu, handles, capture.photos[index], limits);
    const pixels = new Uint8ClampedArray(await gpu.submit('read photo', (recorder) => recorder.readTexture(photo)));
    if (askedOf(workbench).latest !== index || fitStore(workbench).getState().shown?.capture !== capture) return;
    for (let at = 0; at < pixels.length; at++)
      if (at % 4 < 3 && pixels[at | 3] < 255) pixels[at] *= 255 / pixels[at | 3];
    const own = ownCamera(workbench);
    // The photo before this one must not take the coming move for the end of the comparison.
    workbench.session.setState({ photo: undefined });
    setCamera(workbench, poseAt(workbench, camera, mat4.multiply(worldFromCapture, camera.worldFromView), distance));
    const image = new ImageData(pixels, photo.raw.width);
    const shown = { index, image, camera: { photo: workbench.session.getState().camera, own } };
    workbench.session.setState({ photo: shown });
    const stop = workbench.session.subscribe((now, before) => {
      if (now.camera === before.camera) return;
      stop();
      if (workbench.session.getState().photo === shown) hidePhoto(workbench);
    });
  } finally {
    handles.release();
  }
}
