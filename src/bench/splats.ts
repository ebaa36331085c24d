import { DEFAULT_FRAME_SETTINGS, FrameRenderer, type FrameRequest } from '../engine/frame/frame-renderer.ts';
import { GpuModel } from '../engine/frame/gpu-model.ts';
import type { Gpu } from '../engine/gpu/gpu.ts';
import { drawOnCpu } from '../engine/splats/cpu-twin.ts';
import { lookAt, resized, TRAINER_NEAR, type Camera } from '../geometry/cameras/camera.ts';
import { IDENTITY } from '../geometry/maths/mat4.ts';
import { EMPTY_MODEL, type Model } from '../geometry/models/model.ts';
import { packSplats } from '../geometry/splats/pack-splats.ts';
import { psnr } from '../geometry/pictures/psnr.ts';
import { randomSplats } from '../geometry/splats/random-splats.ts';
import type { Corpus } from './corpus.ts';
import { meanTiming, timeFrames, type Timing } from './timing.ts';
import type { Measurement, Workload } from './workload.ts';

export const SPLAT_SCENES: Readonly<Record<string, readonly string[]>> = {
  playbot: ['data/splats/playbot/0_0/meta.json'],
  skull: ['data/splats/skull.sog'],
  garden: [0, 1, 2, 3, 4, 5, 6].map((part) => `data/splats/garden/1_${part}/meta.json`),
};

const MIN_PSNR = 50;

interface View {
  /** Timed at 1920 x 1080. */
  readonly camera: Camera;
  /** What must be seen before the time counts, and from where. */
  readonly known: { readonly camera: Camera; readonly pixels: ArrayLike<number> };
}

async function measureViews(gpu: Gpu, model: Model, views: readonly View[]): Promise<Measurement> {
  const uploaded = await GpuModel.upload(gpu, model);
  const renderer = new FrameRenderer(gpu);
  const requestFor = (camera: Camera): FrameRequest => ({
    objects: [{ model: uploaded, worldFromModel: IDENTITY }],
    camera,
    settings: DEFAULT_FRAME_SETTINGS,
  });
  try {
    if (!gpu.adapter.software) {
      await renderer.drawComplete(requestFor(resized(views[0].camera, 1920, 1080)));
      await renderer.tune();
    }
    const timings: Timing[] = [];
    let lowestPsnr = Infinity;
    for (const { camera, known } of views) {
      await renderer.drawComplete(requestFor(known.camera));
      lowestPsnr = Math.min(lowestPsnr, psnr(await renderer.readPixels(), known.pixels));
      if (!(lowestPsnr >= MIN_PSNR)) throw new Error(`the picture is wrong (${lowestPsnr.toFixed(1)} dB)`);

      const request = requestFor(resized(camera, 1920, 1080));
      await renderer.drawComplete(request);
      timings.push(await timeFrames(gpu, renderer, request));
    }
    return { ...meanTiming(timings), check: `${lowestPsnr.toFixed(1)} dB or better` };
  } finally {
    renderer.release();
    uploaded.release();
  }
}

const measuredScenes = new WeakMap<Gpu, Map<string, Measurement>>();

/** Once in a run of the benchmark, since the lines of the peers repeat it. */
export async function measureScene(gpu: Gpu, corpus: Corpus, scene: string): Promise<Measurement> {
  const known = measuredScenes.get(gpu) ?? new Map<string, Measurement>();
  const measured = known.get(scene) ?? {
    ...(await measureReferenceViews(gpu, corpus, scene)),
    peakBytes: gpu.memory.report().peak,
  };
  measuredScenes.set(gpu, known.set(scene, measured));
  return measured;
}

async function measureReferenceViews(gpu: Gpu, corpus: Corpus, scene: string): Promise<Measurement> {
  const cameras = await corpus.cameras(`references/${scene}/cameras.json`);
  const views = cameras.map(async (camera, index) => ({
    camera,
    known: { camera, pixels: await corpus.picture(`references/${scene}/view${index}.png`) },
  }));
  return measureViews(gpu, await corpus.model(...SPLAT_SCENES[scene]), await Promise.all(views));
}

async function measureGenerated(gpu: Gpu): Promise<Measurement> {
  const block = randomSplats({ count: 200_000, seed: 1, shDegree: 1, scales: [0.001, 0.012] });
  const splats = [await packSplats({ count: block.count, shDegree: 1, blocks: [block] })];
  const model: Model = { ...EMPTY_MODEL, splats };
  const worldFromView = lookAt([1.5, 1, 2.2], [0, 0, 0], [0, 1, 0]);
  const camera: Camera = { worldFromView, width: 1920, height: 1080, fx: 1600, fy: 1600, near: TRAINER_NEAR };
  const middle = { ...camera, width: 64, height: 64 };
  const { pixels } = drawOnCpu({ objects: [{ block, worldFromModel: IDENTITY }], camera: middle });
  return measureViews(gpu, model, [{ camera, known: { camera: middle, pixels } }]);
}

export const SPLAT_WORKLOADS: readonly Workload[] = [
  ...Object.keys(SPLAT_SCENES).map((scene) => ({
    name: `splats/forward/${scene}`,
    runOnCorpus: (gpu: Gpu, corpus: Corpus) => measureScene(gpu, corpus, scene),
  })),
  { name: 'splats/forward/generated', run: measureGenerated },
];
