import { compareWithSupersampled } from '../../engine/spectrum/supersampled.ts';
import type { Size } from '../../geometry/pictures/raster-image.ts';
import { judgeAliasing, type Aliasing } from '../../ops/spectrum/aliasing.ts';
import { currentScene } from '../../scene/scene-store.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { currentEngine } from '../engine.ts';
import { frameFollower, hasViewport, lastFrame } from '../view/frames.ts';
import { runJob } from '../jobs.ts';
import { memoryFollower } from '../memory.ts';
import { cameraOf, render, type RenderOptions } from '../view/render.ts';

export interface AliasingReport extends Aliasing, Size {
  /** How many times larger along each side the reference was drawn. */
  readonly factor: number;
}

/** A frame takes about 50 bytes a pixel, so a large view makes do with a reference of twice its size. */
const MAX_TRIPLED_PIXELS = 20e6;

async function viewportView(): Promise<RenderOptions | undefined> {
  await frameFollower.caughtUp();
  const camera = hasViewport() ? lastFrame(await currentEngine())?.camera : undefined;
  return camera && { camera, background: sessionStore.getState().background };
}

/** How much a view aliases: by default the viewport's, or where there is none, the one that `render` draws. */
export function measureAliasing(view?: RenderOptions): Promise<AliasingReport> {
  return runJob('Measuring aliasing', async ({ signal, onProgress }) => {
    const { gpu } = await currentEngine();
    const options = view ?? (await viewportView()) ?? {};
    const [scene, camera] = [currentScene(), cameraOf(options)];
    const { width, height } = camera;
    const triples =
      9 * width * height <= MAX_TRIPLED_PIXELS &&
      3 * Math.max(width, height) <= gpu.device.limits.maxTextureDimension2D;
    const factor = triples ? 3 : 2;
    const { background } = options;
    const frame = await render({ camera, background });
    signal.throwIfAborted();
    onProgress(0.1);
    const fine = await render({ camera, background, width: factor * width, height: factor * height });
    signal.throwIfAborted();
    onProgress(0.7);
    if (scene !== currentScene()) throw new Error('The scene changed while its aliasing was measured. Try again.');
    const comparison = await compareWithSupersampled(gpu, frame, fine).finally(() => {
      // The large frame's scratch will not be asked for again.
      gpu.memory.trim();
      memoryFollower.request();
    });
    return { width, height, factor, ...judgeAliasing(comparison, frame) };
  });
}
