import { DEFAULT_FRAME_SETTINGS, FrameRenderer } from '../engine/frame/frame-renderer.ts';
import { GpuModel } from '../engine/frame/gpu-model.ts';
import type { Gpu } from '../engine/gpu/gpu.ts';
import { HandleGroup } from '../engine/gpu/handle-group.ts';
import { resized } from '../geometry/cameras/camera.ts';
import { IDENTITY } from '../geometry/maths/mat4.ts';
import type { Model } from '../geometry/models/model.ts';
import { psnr } from '../geometry/pictures/psnr.ts';
import type { SplatFormat } from '../ops/export-formats.ts';
import { exportSplats } from '../ops/export-splats.ts';
import { openInWorker } from '../ops/open-in-worker.ts';
import type { Corpus } from './corpus.ts';
import { timeFrames } from './timing.ts';
import type { Measurement, Workload } from './workload.ts';

/** Against the reference picture. The other formats are written from the SOG, which quantises it a second time. */
const MIN_PSNR = { sog: 50, 'compressed.ply': 30, spz: 30 } satisfies Partial<Record<SplatFormat, number>>;

type Format = keyof typeof MIN_PSNR;

async function skullAs(corpus: Corpus, format: Format): Promise<Model> {
  const path = 'data/splats/skull.sog';
  if (format === 'sog') return corpus.model(path);
  const [name, blob] = [`skull.${format}`, await exportSplats([{ stream: await corpus.splatStream(path) }], format)];
  return openInWorker({ name, entry: name, files: [{ path: name, blob }] });
}

/** The GPU memory that a quantised file of SH degree 3 keeps, and the time of a frame drawn from it. */
async function measureAtRest(gpu: Gpu, corpus: Corpus, format: Format): Promise<Measurement> {
  const opened = await skullAs(corpus, format);
  const [camera] = await corpus.cameras('references/skull/cameras.json');
  const held = new HandleGroup();
  try {
    const objects = [{ model: held.add(await GpuModel.upload(gpu, opened)), worldFromModel: IDENTITY }];
    const renderer = held.add(new FrameRenderer(gpu));
    await renderer.drawComplete({ objects, camera, settings: DEFAULT_FRAME_SETTINGS });
    const quality = psnr(await renderer.readPixels(), await corpus.picture('references/skull/view0.png'));
    if (!(quality >= MIN_PSNR[format])) throw new Error(`the picture is wrong (${quality.toFixed(1)} dB)`);

    const request = { objects, camera: resized(camera, 1920, 1080), settings: DEFAULT_FRAME_SETTINGS };
    await renderer.drawComplete(request);
    const timing = await timeFrames(gpu, renderer, request);
    const { bytes } = gpu.memory.report().owners.find(({ owner }) => owner === 'splats')!;
    const perSplat = bytes / opened.splats[0].count;
    return { ...timing, check: `${perSplat.toFixed(1)} bytes a splat at rest; ${quality.toFixed(1)} dB` };
  } finally {
    held.release();
  }
}

export const SPLAT_MEMORY_WORKLOADS: readonly Workload[] = (Object.keys(MIN_PSNR) as Format[]).map((format) => ({
  name: `splats/at-rest/${format}`,
  runOnCorpus: (gpu, corpus) => measureAtRest(gpu, corpus, format),
}));
