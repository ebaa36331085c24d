import { FrameRenderer } from '../engine/frame/frame-renderer.ts';
import { resized, type Camera } from '../geometry/camera.ts';
import type { Vec3 } from '../geometry/vec3.ts';
import { currentScene } from '../scene/scene-store.ts';
import { sessionStore } from '../scene/session-store.ts';
import { currentEngine } from './engine.ts';
import { frameSettingsOf } from './frame-settings.ts';
import { memoryFollower } from './memory.ts';
import { nodeBounds, sceneBounds, visibleNodes } from './node-bounds.ts';
import { assetsResident } from './residency.ts';
import { cameraFor, poseFraming } from '../scene/view-camera.ts';

export interface RenderOptions {
  /** A pinhole camera, or `'viewport'` for the viewport's pose. Without it, the picture frames the scene. */
  readonly camera?: Camera | 'viewport';
  /** By default the camera's, or 1920 by 1080. A given camera keeps its horizontal field of view. */
  readonly width?: number;
  readonly height?: number;
  /** In display space, from 0 to 1. Black by default. */
  readonly background?: Vec3;
  readonly tileCounts?: boolean;
}

export interface Picture {
  readonly width: number;
  readonly height: number;
  /** Red, green, blue and alpha, by rows from the top. */
  readonly pixels: Uint8Array;
  /** Three planes of 16 by 16 pixel tiles: splats listed, list positions visited, splats blended. */
  readonly tileCounts?: Int32Array;
}

export function cameraOf({ camera, width, height }: RenderOptions): Camera {
  if (typeof camera === 'object') return resized(camera, width ?? camera.width, height ?? camera.height);
  const [widthPx, heightPx] = [width ?? 1920, height ?? 1080];
  const pose = sessionStore.getState().camera;
  const chosen = camera === 'viewport' ? pose : poseFraming(sceneBounds(), pose, widthPx / heightPx);
  return cameraFor(chosen, widthPx, heightPx, visibleNodes().map(nodeBounds));
}

function check({ worldFromView, width, height, fx, fy, near }: Camera, maxSidePx: number): void {
  if (![width, height].every((side) => Number.isInteger(side) && side >= 1 && side <= maxSidePx)) {
    throw new RangeError(`Cannot draw ${width} x ${height} pixels: on this GPU each side is from 1 to ${maxSidePx}.`);
  }
  const positive = [fx, fy, near].every((value) => Number.isFinite(value) && value > 0);
  if (!positive || worldFromView?.length !== 16 || !worldFromView.every(Number.isFinite)) {
    throw new RangeError('A camera needs a worldFromView of 16 numbers, and fx, fy and near above zero.');
  }
}

/** Draws the scene off screen, with no overlays. The viewport is left alone. */
export async function render(options: RenderOptions = {}): Promise<Picture> {
  const { background = [0, 0, 0], tileCounts = false } = options;
  const engine = await currentEngine();
  await assetsResident();
  return engine.inTurn(async () => {
    const scene = currentScene();
    const absent = visibleNodes().find((node) => !engine.modelOf(node));
    if (absent) throw new Error(`${absent.name}: it could not be loaded, so the picture would lack it.`);
    const camera = cameraOf(options);
    check(camera, engine.gpu.device.limits.maxTextureDimension2D);
    const settings = { ...frameSettingsOf(scene), background, tileCounts };
    const request = { objects: engine.objects(scene), camera, settings };
    const renderer = new FrameRenderer(engine.gpu);
    try {
      await renderer.prepare(request);
      await renderer.drawComplete(request);
      await engine.gpu.memory.settled();
      const picture = { width: camera.width, height: camera.height, pixels: await renderer.readPixels() };
      return tileCounts ? { ...picture, tileCounts: await renderer.readTileCounts() } : picture;
    } finally {
      renderer.release();
      memoryFollower.request();
    }
  });
}
