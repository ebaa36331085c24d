import { resized, type Camera } from '../../geometry/cameras/camera.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Size } from '../../geometry/pictures/raster-image.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { cameraFor, poseFraming } from '../../scene/view-camera.ts';
import { sceneBounds, visibleBounds } from '../node-bounds.ts';
import type { SceneRuntime } from '../scene-runtime.ts';

export interface RenderOptions extends WorkControl {
  /** A camera, or `'viewport'` for the viewport's pose. Without it, the picture frames the scene. */
  readonly camera?: Camera | 'viewport';
  /** By default the camera's, or 1920 by 1080. A given camera keeps its horizontal field of view. */
  readonly width?: number;
  readonly height?: number;
  /** In display space, from 0 to 1. Black by default. */
  readonly background?: Vec3;
  /** Leaves the background out, and gives the pixels their alpha. */
  readonly transparent?: boolean;
  /** `'raster'` by default, whatever the viewport shows. */
  readonly mode?: 'raster' | 'trace';
  /** Adds the shadows, the ambient occlusion and the edge lines that the page shows to a raster picture. */
  readonly asInPage?: boolean;
  /** Paths per pixel when tracing. By default the scene's. */
  readonly samples?: number;
  /** Of streamed objects. `'view'` takes the levels that the viewport would, and so fits at any size. */
  readonly detail?: 'finest' | 'view';
  /** False draws the objects whole, whatever section planes the scene has. */
  readonly sections?: boolean;
  readonly tileCounts?: boolean;
  /** Draws only one of `count` ranges of tiles, counted from 1. They are even, or cut by an earlier picture's tile counts. */
  readonly part?: { readonly index: number; readonly count: number; readonly costs?: Int32Array };
}

export interface Picture extends Size {
  /** Red, green, blue and alpha, by rows from the top. */
  readonly pixels: Uint8Array;
  /** Three planes of 16 by 16 pixel tiles: splats listed, list positions visited, splats blended. */
  readonly tileCounts?: Int32Array;
}

export interface PngPicture extends Omit<Picture, 'pixels'> {
  /** Of a part, the file that `tessera merge` takes. */
  readonly png: Blob;
}

export function cameraOf(runtime: SceneRuntime, { camera, width, height }: RenderOptions): Camera {
  if (typeof camera === 'object') return resized(camera, width ?? camera.width, height ?? camera.height);
  const [widthPx, heightPx] = [width ?? 1920, height ?? 1080];
  const pose = runtime.session.getState().camera;
  const chosen = camera === 'viewport' ? pose : poseFraming(sceneBounds(runtime), pose, widthPx / heightPx);
  return cameraFor(chosen, widthPx, heightPx, visibleBounds(runtime));
}

/** Draws the scene off screen, with no overlays. The viewport is left alone. */
export function render(runtime: SceneRuntime, options: RenderOptions = {}): Promise<Picture> {
  return runtime.jobs.track(import('./render-picture.ts').then(({ drawPicture }) => drawPicture(runtime, options)));
}

/** As `render`, compressed band by band, so that a poster's pixels are never all in memory. */
export function renderPng(runtime: SceneRuntime, options: RenderOptions = {}): Promise<PngPicture> {
  return runtime.jobs.track(import('./render-picture.ts').then(({ drawPng }) => drawPng(runtime, options)));
}
