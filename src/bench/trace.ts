import { wrap } from 'comlink';
import { FrameRenderer } from '../engine/frame/frame-renderer.ts';
import { GpuModel } from '../engine/frame/gpu-model.ts';
import { DEFAULT_FRAME_SETTINGS } from '../engine/frame/request.ts';
import type { Gpu } from '../engine/gpu/gpu.ts';
import { paintPanorama } from '../engine/raster/panorama.ts';
import { PathTracer } from '../engine/trace/path-tracer.ts';
import type { TraceRequest } from '../engine/trace/request.ts';
import { tracePicture } from '../engine/trace/trace-painter.ts';
import { messageOf } from '../formats/format-error.ts';
import { resized, type Camera } from '../geometry/cameras/camera.ts';
import { IDENTITY } from '../geometry/maths/mat4.ts';
import { DEFAULT_MATERIAL } from '../geometry/looks/material.ts';
import type { Model } from '../geometry/models/model.ts';
import type { Panorama } from '../geometry/looks/panorama.ts';
import { psnr } from '../geometry/pictures/psnr.ts';
import { linearFromSrgb } from '../geometry/pictures/srgb.ts';
import { DEFAULT_TRACE_SETTINGS, type TraceSettings } from '../geometry/rays/trace-settings.ts';
import type { Corpus } from './corpus.ts';
import { modelOf, rippledRing } from './generated-mesh.ts';
import { BUNNY, cameraFor, RING, SPONZA, SPONZA_PATH, type MeshView } from './mesh-views.ts';
import { answerOf } from './peer-worker.ts';
import { SPLAT_SCENES } from './splats.ts';
import type { PeerScene, TimePeer } from './trace-peer.worker.ts';
import { passesPerRun, timingOfSamples, type Timing } from './timing.ts';
import type { Measurement, PeerResult, Workload } from './workload.ts';

const PEER = 'three-gpu-pathtracer';
const PEER_PATIENCE_MS = 90_000;
/** The two model materials a little differently, so this asks only that they trace the same scene. */
const MAX_PEER_ERROR = 0.2;
const BOUNCES = 4;
const [BATCHES, BATCH_MS] = [5, 100];
const FURNACE_LIGHT = 0.125;
/** Light that no surface absorbs wanders long in a building: a quarter as many lose 2.6% of it in Sponza. */
const FURNACE_BOUNCES = 4096;
const MAX_FURNACE_ERROR = 0.02;
const MIN_SPLAT_PSNR = 20;
const FINER = 4;

const daylight = (): Panorama =>
  paintPanorama(256, 128, ([x, y, z]) => (0.3 * x + 0.93 * y + 0.21 * z > 0.99 ? [60, 55, 45] : [0.6, 0.8, 1]));

function requestOf(
  model: GpuModel,
  camera: Camera,
  panorama: Panorama,
  trace: Partial<TraceSettings>,
  backdrop = true,
): TraceRequest {
  return {
    objects: [{ model, worldFromModel: IDENTITY }],
    camera,
    settings: { ...DEFAULT_FRAME_SETTINGS, environment: { panorama, rotationDegrees: 0, intensity: 1, backdrop } },
    trace: { ...DEFAULT_TRACE_SETTINGS, bounces: BOUNCES, denoise: false, toneMap: 'none', ...trace },
  };
}

async function withTracer<Result>(
  gpu: Gpu,
  model: Model,
  work: (tracer: PathTracer, uploaded: GpuModel) => Promise<Result>,
): Promise<Result> {
  const [uploaded, tracer] = [await GpuModel.upload(gpu, model), new PathTracer(gpu)];
  try {
    return await work(tracer, uploaded);
  } finally {
    tracer.release();
    uploaded.release();
  }
}

const meanLight = (pixels: Uint8Array): number =>
  pixels.reduce((sum, byte, i) => sum + (i % 4 === 3 ? 0 : linearFromSrgb(byte / 255)), 0) / (0.75 * pixels.length);

/** The wall time for one more path in every pixel, in the submissions that a still makes. */
async function timeSamples(gpu: Gpu, tracer: PathTracer, request: TraceRequest): Promise<Timing> {
  await tracer.prepare(request);
  const timeBatch = async (): Promise<number> => {
    const [startMs, before] = [performance.now(), tracer.samples];
    while (performance.now() - startMs < BATCH_MS) await tracer.advance(Infinity);
    return (performance.now() - startMs) / (tracer.samples - before);
  };
  await timeBatch();
  const times: number[] = [];
  while (times.length < BATCHES) times.push(await timeBatch());
  const before = tracer.samples;
  const passes = await gpu.profile(timeBatch);
  return { ...timingOfSamples(times), passes: passesPerRun(passes, tracer.samples - before) };
}

async function measurePeer(scene: PeerScene, expectedLight: number): Promise<PeerResult> {
  const worker = new Worker(new URL('./trace-peer.worker.ts', import.meta.url), { type: 'module' });
  try {
    const { ms, meanLight: light } = await answerOf(worker, wrap<TimePeer>(worker)(scene), PEER_PATIENCE_MS);
    const error = Math.abs(light / expectedLight - 1);
    if (!(error < MAX_PEER_ERROR))
      throw new Error(`its picture's mean is ${light.toFixed(3)}, and ours ${expectedLight.toFixed(3)}`);
    return { name: PEER, ms, error };
  } catch (error) {
    return { name: PEER, failure: messageOf(error).split('\n')[0] };
  }
}

/** The same triangles, all matt white, must vanish under even light: a ray that is lost or leaks would show. */
async function furnaceError(gpu: Gpu, model: Model, camera: Camera): Promise<number> {
  const materials = model.materials.map(() => ({ ...DEFAULT_MATERIAL, baseColor: [1, 1, 1, 1] as const, specular: 0 }));
  const primitives = model.primitives.map((primitive) => ({ ...primitive, colors: undefined }));
  const even = paintPanorama(8, 4, () => [FURNACE_LIGHT, FURNACE_LIGHT, FURNACE_LIGHT]);
  const pixels = await withTracer(gpu, { ...model, materials, primitives }, (tracer, white) =>
    tracePicture(
      gpu,
      tracer,
      requestOf(white, resized(camera, 256, 144), even, { bounces: FURNACE_BOUNCES, samples: 16 }),
    ),
  );
  return Math.abs(meanLight(pixels) / FURNACE_LIGHT - 1);
}

async function measureMesh(gpu: Gpu, model: Model, view: MeshView, withPeer = false): Promise<Measurement> {
  const camera = cameraFor(model, view);
  const error = await furnaceError(gpu, model, camera);
  if (!(error < MAX_FURNACE_ERROR)) throw new Error(`in a white furnace it is off by ${(100 * error).toFixed(1)}%`);

  const panorama = daylight();
  const [timing, light] = await withTracer(gpu, model, async (tracer, uploaded) => {
    const timed = await timeSamples(gpu, tracer, requestOf(uploaded, camera, panorama, {}));
    const small = requestOf(uploaded, resized(camera, 160, 90), panorama, { samples: 64 });
    return [timed, meanLight(await tracePicture(gpu, tracer, small))] as const;
  });
  const check = `white furnace within ${(100 * error).toFixed(2)}%`;
  if (!withPeer) return { ...timing, check };
  const peer = gpu.adapter.software
    ? { name: PEER, failure: 'not run, since a software GPU takes minutes to compile it' }
    : await measurePeer({ model, panorama, camera, hits: BOUNCES + 1 }, light);
  return { ...timing, peer, check };
}

/** The rasteriser widens every splat by about half a pixel, and rays do not. In finer pixels that matters less. */
async function finelyRasterised(gpu: Gpu, request: TraceRequest): Promise<Float32Array> {
  const { width, height } = request.camera;
  const renderer = new FrameRenderer(gpu);
  try {
    await renderer.drawComplete({ ...request, camera: resized(request.camera, FINER * width, FINER * height) });
    const means = new Float32Array(4 * width * height);
    (await renderer.readPixels()).forEach((byte, i) => {
      const [x, y] = [Math.floor((i >> 2) / FINER) % width, Math.floor((i >> 2) / (width * FINER ** 2))];
      means[4 * (y * width + x) + (i % 4)] += byte / FINER ** 2;
    });
    return means;
  } finally {
    renderer.release();
  }
}

async function measureSplats(gpu: Gpu, corpus: Corpus, scene: string): Promise<Measurement> {
  const cameras = await corpus.cameras(`references/${scene}/cameras.json`);
  const panorama = daylight();
  return withTracer(gpu, await corpus.model(...SPLAT_SCENES[scene]), async (tracer, uploaded) => {
    const qualities: number[] = [];
    let closeness = 0;
    for (const [view, camera] of cameras.entries()) {
      const pixels = await tracePicture(gpu, tracer, requestOf(uploaded, camera, panorama, { samples: 128 }, false));
      if (view === 0)
        closeness = psnr(pixels, await finelyRasterised(gpu, requestOf(uploaded, camera, panorama, {}, false)));
      qualities.push(psnr(pixels, await corpus.picture(`references/${scene}/view${view}.png`)));
    }
    const figures = qualities.map((quality) => quality.toFixed(1)).join(', ');
    const check = `${closeness.toFixed(1)} dB from the rasteriser at ${FINER} times the size; ${figures} dB from the references`;
    if (!(closeness >= MIN_SPLAT_PSNR)) throw new Error(`the picture is wrong (${check})`);
    return {
      ...(await timeSamples(gpu, tracer, requestOf(uploaded, resized(cameras[0], 1920, 1080), panorama, {}))),
      check,
    };
  });
}

const meshWorkload = (name: string, path: string, view: MeshView, withPeer = false): Workload => ({
  name: `trace/${name}`,
  runOnCorpus: async (gpu, corpus) => measureMesh(gpu, await corpus.model(`data/mesh/${path}`), view, withPeer),
});

/** The peer has a line of its own, so that the others can be run without waiting for it. */
export const TRACE_WORKLOADS: readonly Workload[] = [
  meshWorkload('sponza', SPONZA_PATH, SPONZA),
  meshWorkload('bunny', 'scans/stanford-bunny.obj', BUNNY),
  { name: 'trace/generated', run: (gpu) => measureMesh(gpu, modelOf(rippledRing()), RING) },
  ...Object.keys(SPLAT_SCENES).map((scene): Workload => ({
    name: `trace/splats/${scene}`,
    runOnCorpus: (gpu, corpus) => measureSplats(gpu, corpus, scene),
  })),
  meshWorkload('peer/sponza', SPONZA_PATH, SPONZA, true),
];
