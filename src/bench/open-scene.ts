import { FrameRenderer } from '../engine/frame/frame-renderer.ts';
import { psnr } from '../geometry/pictures/psnr.ts';
import { drawListOf } from '../runtime/draw-list.ts';
import { visibleNodes } from '../runtime/node-bounds.ts';
import { cameraOf, render } from '../runtime/pictures/render.ts';
import { loadWhole } from '../runtime/streaming/whole.ts';
import type { Workbench } from '../workbench/workbench.ts';
import { timeFrames } from './timing.ts';
import type { Measurement, Workload } from './workload.ts';

/** On the workbench's own device, where the scene already is. It is seen as in the viewport, or framed without one. */
async function measureFrame(workbench: Workbench): Promise<Measurement> {
  await loadWhole(workbench.runtime, visibleNodes(workbench.runtime), 'timing a frame');
  const camera = cameraOf(workbench.runtime, {
    camera: workbench.runtime.screen.isAttached ? 'viewport' : undefined,
    width: 1920,
    height: 1080,
  });
  const known = await render(workbench.runtime, { camera, mode: 'raster' });
  const engine = await workbench.runtime.engine();
  const { gpu } = engine;
  return engine.inTurn(async () => {
    const request = { ...drawListOf(engine), camera };
    const renderer = new FrameRenderer(gpu);
    gpu.memory.resetPeak();
    try {
      await renderer.drawComplete(request);
      const timing = await timeFrames(gpu, renderer, request);
      if (!(psnr(await renderer.readPixels(), known.pixels) >= 50))
        throw new Error('the timed frames show another picture');
      return {
        ...timing,
        peakBytes: gpu.memory.report().peak,
        check: 'the last timed frame is the picture that a render gives',
      };
    } finally {
      renderer.release();
    }
  });
}

/** None while the scene is empty. */
export const openSceneWorkloads = (workbench: Workbench): Workload[] =>
  workbench.scene.nodes.length > 0 ? [{ name: 'scene/frame', run: () => measureFrame(workbench) }] : [];
