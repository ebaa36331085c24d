import { FrameRenderer } from '../engine/frame/frame-renderer.ts';
import { psnr } from '../geometry/pictures/psnr.ts';
import { currentScene } from '../scene/scene-store.ts';
import { currentEngine } from '../workbench/engine.ts';
import { frameSettingsOf } from '../workbench/view/frame-settings.ts';
import { hasViewport } from '../workbench/view/frames.ts';
import { cameraOf, render } from '../workbench/view/render.ts';
import { timeFrames } from './timing.ts';
import type { Measurement, Workload } from './workload.ts';

/** On the workbench's own device, where the scene already is. It is seen as in the viewport, or framed without one. */
async function measureFrame(): Promise<Measurement> {
  const camera = cameraOf({ camera: hasViewport() ? 'viewport' : undefined, width: 1920, height: 1080 });
  const known = await render({ camera, mode: 'raster' });
  const engine = await currentEngine();
  const { gpu } = engine;
  return engine.inTurn(async () => {
    const scene = currentScene();
    const request = { objects: engine.objects(scene), camera, settings: frameSettingsOf(scene) };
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
export const openSceneWorkloads = (): Workload[] =>
  currentScene().nodes.length > 0 ? [{ name: 'scene/frame', run: measureFrame }] : [];
