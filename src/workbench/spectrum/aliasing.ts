import { compareWithSupersampled } from '../../engine/spectrum/supersampled.ts';
import type { Size } from '../../geometry/pictures/raster-image.ts';
import { judgeAliasing, type Aliasing } from '../../ops/spectrum/aliasing.ts';
import { cameraOf, render, type RenderOptions } from '../../runtime/pictures/render.ts';
import type { Workbench } from '../workbench.ts';

export interface AliasingReport extends Aliasing, Size {
  /** How many times larger along each side the reference was drawn. */
  readonly factor: number;
}

/** A frame takes about 50 bytes a pixel, so a large view makes do with a reference of twice its size. */
const MAX_TRIPLED_PIXELS = 20e6;

async function viewportView(workbench: Workbench): Promise<RenderOptions | undefined> {
  const { frames } = await workbench.runtime.engine();
  await frames.caughtUp();
  const camera = workbench.runtime.screen.isAttached ? frames.last?.camera : undefined;
  return camera && { camera, background: workbench.session.getState().background };
}

/** How much a view aliases: by default the viewport's, or where there is none, the one that `render` draws. */
export function measureAliasing(workbench: Workbench, view?: RenderOptions): Promise<AliasingReport> {
  return workbench.jobs.run('Measuring aliasing', async ({ signal, onProgress }) => {
    const { gpu } = await workbench.runtime.engine();
    const options = view ?? (await viewportView(workbench)) ?? {};
    const [scene, camera] = [workbench.scene, cameraOf(workbench.runtime, options)];
    const { width, height } = camera;
    const triples =
      9 * width * height <= MAX_TRIPLED_PIXELS &&
      3 * Math.max(width, height) <= gpu.device.limits.maxTextureDimension2D;
    const factor = triples ? 3 : 2;
    const { background } = options;
    const frame = await render(workbench.runtime, { camera, background });
    signal.throwIfAborted();
    onProgress(0.1);
    const fine = await render(workbench.runtime, {
      camera,
      background,
      width: factor * width,
      height: factor * height,
    });
    signal.throwIfAborted();
    onProgress(0.7);
    if (scene !== workbench.scene) throw new Error('The scene changed while its aliasing was measured. Try again.');
    const comparison = await compareWithSupersampled(gpu, frame, fine).finally(() => {
      // The large frame's scratch will not be asked for again.
      gpu.memory.trim();
    });
    return { width, height, factor, ...judgeAliasing(comparison, frame) };
  });
}
