import { measureBatches } from '../../engine/gpu/measure.ts';
import { totalMs, type PassTime } from '../../engine/gpu/pass-timer.ts';
import { messageOf } from '../../formats/format-error.ts';
import { baseName } from '../../formats/source.ts';
import { writeZip } from '../../formats/zip/write-zip.ts';
import { resized, type Camera } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { psnr } from '../../geometry/pictures/psnr.ts';
import { crc32Of } from '../../storage/hash.ts';
import type { Corpus } from '../corpus.ts';
import { LONG_RUNS } from '../repeat.ts';
import { measureScene, SPLAT_SCENES } from '../splats.ts';
import { meanTiming, timingOfSamples, type Timing } from '../timing.ts';
import type { Measurement, PeerResult, Workload } from '../workload.ts';
import type { OpenPeer, SplatPeer } from './peer.ts';

const PEERS: Readonly<Record<string, () => Promise<OpenPeer>>> = {
  playcanvas: async () => (await import('./playcanvas-peer.ts')).open,
  'playcanvas-as-trained': async () => (await import('./playcanvas-peer.ts')).openAsTrained,
  spark: async () => (await import('./spark-peer.ts')).open,
};

/** Below this a peer drew something else, and its time would mean nothing. Above, its PSNR stands beside its time. */
const MIN_PEER_PSNR = 15;
/** A peer's first frame is whole if it is this close to the picture that the peer settles on. */
const WHOLE_PSNR = 40;
const MAX_FIRST_FRAMES = 6;
const BATCHES = 3;
const BATCH_MS = 50;
/** In the scene's units: enough that no peer reuses the last frame's order. */
const STEP = 0.005;

/** Both peers take a .sog file, and so a folder is zipped into one. */
async function bundleOf(corpus: Corpus, entry: string): Promise<Blob> {
  const files = await corpus.files(entry);
  if (files.length === 1) return files[0].blob;
  return writeZip(
    await Promise.all(
      files.map(async ({ path, blob }) => ({ path: baseName(path), blob, crc32: await crc32Of(blob) })),
    ),
  );
}

function pixelsOf(canvas: HTMLCanvasElement | ImageBitmap): Uint8ClampedArray {
  const context = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d')!;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(canvas, 0, 0);
  return context.getImageData(0, 0, canvas.width, canvas.height).data;
}

/** By the clock, the median of a few batches. On the GPU, the fastest of a few more frames. */
async function timeView(peer: SplatPeer, camera: Camera): Promise<Timing> {
  const places = [
    { ...camera, worldFromView: mat4.multiply(camera.worldFromView, mat4.translation([STEP, 0, 0])) },
    camera,
  ];
  let drawn = 0;
  const runBatch = async (frames: number): Promise<void> => {
    for (let frame = 0; frame < frames; frame++) await peer.draw(places[drawn++ % 2]);
    await peer.finished();
  };
  await peer.settleAt(camera);
  const timing = timingOfSamples(await measureBatches(runBatch, { samples: BATCHES, batchMs: BATCH_MS }));
  const profiles: PassTime[][] = [];
  while (profiles.length < BATCHES) profiles.push((await peer.passTimes?.(places[drawn++ % 2])) ?? []);
  return { ...timing, passes: profiles.reduce((best, each) => (totalMs(each) < totalMs(best) ? each : best)) };
}

/** When its first whole frame was finished, and which that was. A peer may grow its buffers over a few frames. */
async function firstWholeFrame(
  peer: SplatPeer,
  canvas: HTMLCanvasElement,
  camera: Camera,
): Promise<{ atMs: number; number: number }> {
  const frames: { atMs: number; number: number; picture: Promise<ImageBitmap> }[] = [];
  while (frames.length < MAX_FIRST_FRAMES) {
    await peer.draw(camera);
    const picture = createImageBitmap(canvas);
    await peer.finished();
    frames.push({ atMs: performance.now(), number: frames.length + 1, picture });
  }
  await peer.settleAt(camera);
  await peer.draw(camera);
  const settled = pixelsOf(canvas);
  for (const { picture, ...frame } of frames) if (psnr(pixelsOf(await picture), settled) >= WHOLE_PSNR) return frame;
  throw new Error(`none of its first ${MAX_FIRST_FRAMES} frames is whole`);
}

interface Opened {
  readonly peer: SplatPeer;
  readonly canvas: HTMLCanvasElement;
  /** Until its first whole frame, and which that was. */
  readonly openMs: number;
  readonly frames: number;
}

async function withPeer<Result>(
  open: OpenPeer,
  bundles: readonly Blob[],
  camera: Camera,
  work: (opened: Opened) => Result | Promise<Result>,
): Promise<Result> {
  const canvas = document.createElement('canvas');
  const startMs = performance.now();
  const peer = await open(canvas, bundles);
  try {
    const { atMs, number } = await firstWholeFrame(peer, canvas, camera);
    return await work({ peer, canvas, openMs: atMs - startMs, frames: number });
  } finally {
    peer.dispose();
  }
}

async function meanPsnr({ peer, canvas }: Opened, corpus: Corpus, scene: string, cameras: Camera[]): Promise<number> {
  let decibels = 0;
  for (const [view, camera] of cameras.entries()) {
    const known = await corpus.picture(`references/${scene}/view${view}.png`);
    await peer.settleAt(camera);
    await peer.draw(camera);
    decibels += psnr(pixelsOf(canvas), known) / cameras.length;
  }
  if (!(decibels >= MIN_PEER_PSNR)) throw new Error(`its picture is wrong (${decibels.toFixed(1)} dB)`);
  return decibels;
}

/** Its frames are timed after the first opening. It then opens the files again, as often as Tessera does. */
async function measurePeer(name: string, corpus: Corpus, scene: string): Promise<{ peer: PeerResult; check: string }> {
  const open = await PEERS[name]();
  const cameras = await corpus.cameras(`references/${scene}/cameras.json`);
  const large = cameras.map((camera) => resized(camera, 1920, 1080));
  const bundles = await Promise.all(SPLAT_SCENES[scene].map((entry) => bundleOf(corpus, entry)));
  const timings: Timing[] = [];
  const [firstMs, frames, decibels] = await withPeer(open, bundles, large[0], async (opened) => {
    for (const camera of large) timings.push(await timeView(opened.peer, camera));
    return [opened.openMs, opened.frames, await meanPsnr(opened, corpus, scene, cameras)] as const;
  });
  const openings = [firstMs];
  while (openings.length < LONG_RUNS) openings.push(await withPeer(open, bundles, large[0], ({ openMs }) => openMs));

  const { ms, passes } = meanTiming(timings);
  const opened = timingOfSamples(openings);
  const opening = { ms: opened.ms, spread: opened.spread, firstMs };
  return {
    peer: { name, ms, passes, opening, error: 10 ** (-decibels / 20) },
    check: `${name} ${decibels.toFixed(1)} dB on average, and its first whole frame (number ${frames}) after ${firstMs.toFixed(0)} ms`,
  };
}

async function beside(ours: Measurement, name: string, corpus: Corpus, scene: string): Promise<Measurement> {
  try {
    const { peer, check } = await measurePeer(name, corpus, scene);
    return { ...ours, peer, check: `${ours.check}; ${check}` };
  } catch (error) {
    return { ...ours, peer: { name, failure: messageOf(error) } };
  }
}

/** The frames of `splats/forward`, with another renderer's time for the same files and cameras. */
export const SPLAT_PEER_WORKLOADS: readonly Workload[] = Object.keys(PEERS).flatMap((name) =>
  Object.keys(SPLAT_SCENES).map((scene): Workload => ({
    name: `peers/${name}/${scene}`,
    runOnCorpus: async (gpu, corpus) => beside(await measureScene(gpu, corpus, scene), name, corpus, scene),
  })),
);
