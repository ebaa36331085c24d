import { prepareCaptureFit } from '../engine/fit/capture-fit.ts';
import { prepareDifferentiable, type Differentiable } from '../engine/fit/differentiable.ts';
import { GradientPass } from '../engine/fit/gradient-pass.ts';
import { SplatParameters } from '../engine/fit/parameters.ts';
import { shrinkSplats, type Shrunk } from '../engine/fit/shrink.ts';
import { chooseFromStored } from '../engine/fit/stored.ts';
import { asReference, relativeError, wavyGradient } from '../engine/fit/test-gradients.ts';
import { train } from '../engine/fit/train.ts';
import { DEFAULT_FRAME_SETTINGS, FrameRenderer } from '../engine/frame/frame-renderer.ts';
import { GpuModel } from '../engine/frame/gpu-model.ts';
import type { Gpu } from '../engine/gpu/gpu.ts';
import { HandleGroup } from '../engine/gpu/handle-group.ts';
import type { BufferHandle } from '../engine/gpu/handle.ts';
import type { Recorder } from '../engine/gpu/recorder.ts';
import { resized } from '../geometry/cameras/camera.ts';
import { fitSettings } from '../geometry/captures/fit-settings.ts';
import { IDENTITY } from '../geometry/maths/mat4.ts';
import type { Model } from '../geometry/models/model.ts';
import { packSplats } from '../geometry/splats/pack-splats.ts';
import { psnr } from '../geometry/pictures/psnr.ts';
import { seededRandom } from '../geometry/maths/random.ts';
import type { Corpus } from './corpus.ts';
import { SPLAT_SCENES } from './splats.ts';
import { meanTiming, timeRuns, timingOf, timingOfSamples, type Timing } from './timing.ts';
import type { Measurement, Workload } from './workload.ts';

const MAX_GRADIENT_ERROR = 0.01;
const MIN_PLUSH_PSNR = 28.7;
const MIN_REFIT_GAIN = 3;
const background = [0, 0, 0] as const;

const upload = (gpu: Gpu, values: Float32Array<ArrayBuffer>): BufferHandle =>
  gpu.memory.upload({ label: 'picture gradient', owner: 'bench' }, values);

/** The relative L2 error of each parameter's gradient, against the CUDA rasterisers' on their small scene. */
export async function gradientErrors(
  gpu: Gpu,
  stages: Differentiable,
  corpus: Corpus,
): Promise<Record<string, number>> {
  const [camera] = await corpus.cameras('references/gradients/cameras.json');
  const stream = await corpus.splatStream('references/gradients/splats.ply');
  const handles = new HandleGroup();
  try {
    const parameters = handles.add(new SplatParameters(gpu, { capacity: stream.count, shDegree: stream.shDegree }));
    for await (const block of stream.blocks) parameters.append(block);
    const pass = handles.add(await GradientPass.create(gpu, stages, parameters));
    await pass.run({ camera, background, given: handles.add(upload(gpu, wavyGradient(camera))) });
    const errors: Record<string, number> = {};
    for (const [name, found] of Object.entries(asReference((await pass.read())[0]))) {
      errors[name] = relativeError(found, await corpus.array(`references/gradients/${name}.npy`));
    }
    return errors;
  } finally {
    handles.release();
  }
}

async function measureBackward(gpu: Gpu, corpus: Corpus, scene: string): Promise<Measurement> {
  const stages = await prepareDifferentiable(gpu);
  const error = Math.max(...Object.values(await gradientErrors(gpu, stages, corpus)));
  if (!(error <= MAX_GRADIENT_ERROR)) throw new Error(`the gradients are wrong (relative error ${error})`);
  const model = await corpus.model(...SPLAT_SCENES[scene]);
  const handles = new HandleGroup();
  try {
    const sets = handles.add(await GpuModel.upload(gpu, model)).splats;
    const count = model.splats.reduce((sum, splats) => sum + splats.count, 0);
    const pass = handles.add(
      await GradientPass.create(gpu, stages, handles.add(await chooseFromStored(gpu, sets, { count }))),
    );
    const random = seededRandom(1);
    const given = handles.add(
      upload(
        gpu,
        new Float32Array(3 * 1920 * 1080).map(() => 2 * random() - 1),
      ),
    );
    const timings: Timing[] = [];
    for (const camera of await corpus.cameras(`references/${scene}/cameras.json`)) {
      const request = { camera: resized(camera, 1920, 1080), background, given };
      await pass.run(request);
      const fits: Promise<boolean>[] = [];
      const record = (recorder: Recorder): void => void fits.push(pass.record(recorder, request));
      timings.push(await timeRuns(gpu, record));
      if (!(await Promise.all(fits)).every(Boolean)) throw new Error('a timed run overflowed');
    }
    return { ...meanTiming(timings), check: `gradients within ${(100 * error).toFixed(2)}% of CUDA's` };
  } finally {
    handles.release();
  }
}

/** One run with the default settings, from the photos' files to the last step. */
async function measureFit(gpu: Gpu, corpus: Corpus): Promise<Measurement> {
  const capture = await corpus.capture('data/splats/plush');
  const startMs = performance.now();
  const fit = await prepareCaptureFit(gpu, capture, fitSettings({ holdout: 8 }));
  try {
    let splats = 0;
    await train(fit.trainer, fit.source, { onReport: (report) => (splats = report.splats) });
    const ms = performance.now() - startMs;
    const { psnr: heldOut, ssim } = await fit.score();
    if (!(heldOut >= MIN_PLUSH_PSNR)) throw new Error(`the held-out photos reach only ${heldOut.toFixed(2)} dB`);
    const views = await fit.source(fit.trainer.step, 1);
    const oneMoreStep = (recorder: Recorder): void => void fit.trainer.record(recorder, views);
    const check = `${heldOut.toFixed(2)} dB and ${ssim.toFixed(3)} SSIM held out, with ${splats} splats`;
    return { ...(await timingOf(gpu, oneMoreStep, [ms])), check };
  } finally {
    fit.release();
  }
}

/** The PSNR of a model against the playbot's reference pictures, whose cameras no fit knows. */
async function playbotPsnrs(gpu: Gpu, corpus: Corpus, model: Model): Promise<number[]> {
  const handles = new HandleGroup();
  try {
    const objects = [{ model: handles.add(await GpuModel.upload(gpu, model)), worldFromModel: IDENTITY }];
    const renderer = handles.add(new FrameRenderer(gpu));
    const found: number[] = [];
    for (const camera of await corpus.cameras('references/playbot/cameras.json')) {
      await renderer.drawComplete({ objects, camera, settings: DEFAULT_FRAME_SETTINGS });
      found.push(psnr(await renderer.readPixels(), await corpus.picture(`references/playbot/view${found.length}.png`)));
    }
    return found;
  } finally {
    handles.release();
  }
}

/** If `profiled`, a second run gives the passes. */
async function timeShrinking(gpu: Gpu, model: Model, count: number, profiled: boolean): Promise<[Shrunk, Timing]> {
  const original = await GpuModel.upload(gpu, model);
  const shrink = (): Promise<Shrunk> => shrinkSplats(gpu, original.splats, { count });
  try {
    const startMs = performance.now();
    const shrunk = await shrink();
    const timing = timingOfSamples([performance.now() - startMs]);
    return [shrunk, profiled ? { ...timing, passes: await gpu.profile(shrink) } : timing];
  } finally {
    original.release();
  }
}

/** One run down to a quarter, which must be no worse than the scene's own level of that size from any reference view. */
async function measureShrink(gpu: Gpu, corpus: Corpus, isRepeat: boolean): Promise<Measurement> {
  const [whole, level] = await Promise.all(
    ['0_0', '2_0'].map((part) => corpus.model(`data/splats/playbot/${part}/meta.json`)),
  );
  const [shrunk, timing] = await timeShrinking(gpu, whole, level.splats[0].count, !isRepeat);
  const ours = await playbotPsnrs(gpu, corpus, { ...whole, splats: [await packSplats(shrunk.stream)] });
  const theirs = await playbotPsnrs(gpu, corpus, level);
  const [before, after] = [shrunk.psnrBeforeRefit, shrunk.psnr];
  const listed = (values: number[]): string => values.map((value) => value.toFixed(1)).join(', ');
  const check = `${before.toFixed(1)} to ${after.toFixed(1)} dB by refitting; ${listed(ours)} dB against its own level's ${listed(theirs)}`;
  if (!(after >= before + MIN_REFIT_GAIN && ours.every((value, view) => value >= theirs[view])))
    throw new Error(`it is too poor: ${check}`);
  return { ...timing, check };
}

export const FIT_WORKLOADS: readonly Workload[] = [
  ...Object.keys(SPLAT_SCENES).map((scene) => ({
    name: `splats/forward-backward/${scene}`,
    runOnCorpus: (gpu: Gpu, corpus: Corpus) => measureBackward(gpu, corpus, scene),
  })),
  { name: 'fit/plush', long: true, runOnCorpus: measureFit },
  { name: 'shrink/playbot', long: true, runOnCorpus: measureShrink },
];
