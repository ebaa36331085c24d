import { DEFAULT_FRAME_SETTINGS, FrameRenderer } from '../engine/frame/frame-renderer.ts';
import { GpuModel } from '../engine/frame/gpu-model.ts';
import type { Gpu } from '../engine/gpu/gpu.ts';
import { HandleGroup } from '../engine/gpu/handle-group.ts';
import type { Recorder } from '../engine/gpu/recorder.ts';
import { prepareHits, type Pixel } from '../engine/select/hits.ts';
import { countOf } from '../engine/select/pages.ts';
import { PaintedSplats, preparePaint } from '../engine/select/painted-splats.ts';
import { pixelOf, resized, type Camera } from '../geometry/cameras/camera.ts';
import * as masks from '../geometry/splats/mask.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import type { Model } from '../geometry/models/model.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { Corpus } from './corpus.ts';
import { SPLAT_SCENES } from './splats.ts';
import { timingOf } from './timing.ts';
import type { Measurement, Workload } from './workload.ts';

const RADIUS_PX = 60;
const [FROM_X, TO_X, Y] = [200, 1720, 600];
const MOVES = 40;

const pointAt = (move: number): Pixel => [FROM_X + ((TO_X - FROM_X) * move) / MOVES, Y];

/** How many centres lie under the whole stroke, counted on the CPU. */
function countUnderStroke({ splats }: Model, camera: Camera): number {
  const viewFromWorld = mat4.invert(camera.worldFromView);
  let count = 0;
  for (const { pages, origin } of splats) {
    for (const { centers } of pages) {
      const floats = new Float32Array(centers.buffer);
      for (let at = 0; at < floats.length; at += 4) {
        const inView = mat4.transformPoint(
          viewFromWorld,
          vec3.add(origin, [floats[at], floats[at + 1], floats[at + 2]]),
        );
        const [x, y] = pixelOf(camera, inView);
        if (inView[2] > camera.near && Math.hypot(Math.max(FROM_X - x, 0, x - TO_X), y - Y) <= RADIUS_PX) count++;
      }
    }
  }
  return count;
}

/** From a move of the brush until the 1920 x 1080 frame that shows it is done. Each is waited for, so this is a delay and no rate. */
async function measureBrush(gpu: Gpu, corpus: Corpus): Promise<Measurement> {
  const [model, [view]] = await Promise.all([
    corpus.model(...SPLAT_SCENES.garden),
    corpus.cameras('references/garden/cameras.json'),
  ]);
  const camera = resized(view, 1920, 1080);
  const [mark, paint] = await Promise.all([prepareHits(gpu), preparePaint(gpu)]);
  const held = new HandleGroup();
  try {
    const uploaded = held.add(await GpuModel.upload(gpu, model));
    const renderer = held.add(new FrameRenderer(gpu));
    const cloud = { sets: uploaded.splats, worldFromModel: mat4.IDENTITY };
    const painted = held.add(
      gpu.submit(
        'bench',
        (recorder) => new PaintedSplats(gpu, recorder, cloud.sets, { tint: [1, 0.8, 0, 0.7], opacities: [0, 1] }),
      ),
    );
    const request = {
      objects: [{ ...cloud, model: uploaded.withSplats(painted.sets) }],
      camera,
      settings: DEFAULT_FRAME_SETTINGS,
    };
    await renderer.drawComplete(request);
    const before = await renderer.readPixels();

    const moveTo = (move: number) => (recorder: Recorder) => {
      const points = [pointAt(move - 1), pointAt(move)];
      recorder.stage('select');
      mark(recorder, cloud, { kind: 'brush', camera, points, radiusPx: RADIUS_PX }, painted.draft);
      recorder.stage('paint');
      painted.update(recorder, paint, { mode: 'replace' });
      void renderer.record(recorder, request).report;
    };
    const samples: number[] = [];
    for (let move = 1; move < MOVES; move++) {
      const startMs = performance.now();
      gpu.submit('bench', moveTo(move));
      await gpu.finished();
      samples.push(performance.now() - startMs);
    }
    const timing = await timingOf(gpu, moveTo(MOVES), samples);

    const found = masks.size({ count: countOf(cloud.sets), words: new Uint32Array(await gpu.read(painted.draft)) });
    const expected = countUnderStroke(model, camera);
    if (!(Math.abs(found - expected) < 1e-4 * expected))
      throw new Error(`it selected ${found} splats, and not ${expected}`);
    const after = await renderer.readPixels();
    const tinted = after.filter((value, at) => at % 4 === 0 && value - before[at] > 30).length;
    if (tinted < RADIUS_PX * (TO_X - FROM_X) * 0.5) throw new Error(`only ${tinted} pixels show the stroke`);
    return { ...timing, check: `${found} splats, ${expected} on the CPU` };
  } finally {
    held.release();
  }
}

export const SELECT_WORKLOADS: readonly Workload[] = [{ name: 'select/brush/garden', runOnCorpus: measureBrush }];
