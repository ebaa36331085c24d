import { DEFAULT_FRAME_SETTINGS, FrameRenderer, type FrameObject } from '../engine/frame/frame-renderer.ts';
import { GpuModel } from '../engine/frame/gpu-model.ts';
import type { Gpu } from '../engine/gpu/gpu.ts';
import { HandleGroup } from '../engine/gpu/handle-group.ts';
import { lookAt, TRAINER_NEAR, type Camera } from '../geometry/cameras/camera.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import { psnr } from '../geometry/pictures/psnr.ts';
import type { Corpus } from './corpus.ts';
import { SPLAT_SCENES } from './splats.ts';
import { timeFrames } from './timing.ts';
import type { Measurement, Workload } from './workload.ts';

const [COLUMNS, ROWS] = [5, 2];
/** The site is about 55 by 100 units, with +Z up. */
const SPACING = [60, 110];
const CAMERA: Camera = {
  worldFromView: lookAt([5, -190, 190], [5, 0, 0], [0, 0, 1]),
  width: 1920,
  height: 1080,
  fx: 1400,
  fy: 1400,
  near: TRAINER_NEAR,
};
const MIN_SHARE_IN_VIEW = 0.8;
const MIN_PSNR = 50;
/** WebGPU's default binding, which makes the renderer sort the scene region by region. */
const SMALL_BUFFER_BYTES = 128 << 20;

/** Ten uploads of the garden, all sorted together. */
async function measureGrid(gpu: Gpu, corpus: Corpus): Promise<Measurement> {
  const garden = await corpus.model(...SPLAT_SCENES.garden);
  const [known] = await corpus.cameras('references/garden/cameras.json');
  const held = new HandleGroup();
  try {
    const objects: FrameObject[] = [];
    for (let i = 0; i < COLUMNS * ROWS; i++) {
      const [column, row] = [(i % COLUMNS) - (COLUMNS >> 1), Math.floor(i / COLUMNS)];
      const worldFromModel = mat4.translation([SPACING[0] * column, SPACING[1] * row, 0]);
      objects.push({ model: held.add(await GpuModel.upload(gpu, garden)), worldFromModel });
    }
    const renderer = held.add(new FrameRenderer(gpu));
    const request = { objects, camera: CAMERA, settings: DEFAULT_FRAME_SETTINGS };

    const last = objects[objects.length - 1];
    const camera = { ...known, worldFromView: mat4.multiply(last.worldFromModel, known.worldFromView) };
    await renderer.drawComplete({ ...request, objects: [last], camera });
    const quality = psnr(await renderer.readPixels(), await corpus.picture('references/garden/view0.png'));
    if (!(quality >= MIN_PSNR)) throw new Error(`the picture is wrong (${quality.toFixed(1)} dB)`);
    const inRegions = held.add(new FrameRenderer(gpu, { maxBufferBytes: SMALL_BUFFER_BYTES }));
    await inRegions.drawComplete(request);
    const expected = await inRegions.readPixels();
    inRegions.release();
    gpu.memory.trim();

    const { visibleSplats } = await (await renderer.drawComplete(request)).report;
    if (psnr(await renderer.readPixels(), expected) < Infinity) throw new Error('it differs when drawn in regions');
    const share = visibleSplats / (objects.length * garden.splats.reduce((sum, { count }) => sum + count, 0));
    if (share < MIN_SHARE_IN_VIEW) throw new Error(`only ${Math.round(100 * share)}% of the splats are in view`);
    const timing = await timeFrames(gpu, renderer, request);
    return {
      ...timing,
      check: `${Math.round(100 * share)}% in view; the same bytes as in regions; one garden at ${quality.toFixed(1)} dB`,
    };
  } finally {
    held.release();
  }
}

export const SPLAT_GRID_WORKLOADS: readonly Workload[] = [
  { name: 'splats/grid/ten-gardens', runOnCorpus: measureGrid },
];
