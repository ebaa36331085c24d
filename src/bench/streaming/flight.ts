/** A flight through a streamed scene at 1080p, and its picture at rest against the full detail. */
import { totalMs } from '../../engine/gpu/pass-timer.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { psnr } from '../../geometry/pictures/psnr.ts';
import { sceneBounds } from '../../runtime/node-bounds.ts';
import { render } from '../../runtime/pictures/render.ts';
import type { CameraPose } from '../../scene/document.ts';
import { timingOfSamples } from '../timing.ts';
import type { Measurement } from '../workload.ts';
import { createStage, HEIGHT, TARGET_DISTANCE, WIDTH } from './stage.ts';

const FLIGHT_MS = 10_000;
/** Above the start, in the garden's metres. */
const CLIMB = 25;
/** It rests at these shares of the way, at the given stops, and high above. */
const RESTS = [0.25, 0.5, 0.75];
/** The finest level of all that is in view is far beyond a visitor's budget. */
const FULL_DETAIL_BYTES = 40e9;
const LEAST_DB = 20;
/** Of a frame at 60 Hz. A longer wait has missed one. */
const LATE_MS = 25;

/** From the start to the far corner: along the ground, over the roofs and down again, looking from side to side. */
function poseAt(share: number, start: CameraPose, box: bounds.Bounds): CameraPose {
  const [from, middle] = [start.position, bounds.center(box)];
  const way: vec3.Vec3 = [1.8 * (middle[0] - from[0]), 0, 1.8 * (middle[2] - from[2])];
  const height = Math.sin(Math.PI * share) ** 2;
  const position = vec3.add(from, vec3.add(vec3.scale(way, share), [0, CLIMB * height, 0]));
  const heading = Math.atan2(way[0], way[2]) + Math.sin(4 * Math.PI * share);
  const forward = vec3.normalize([Math.sin(heading), -0.4 * height, Math.cos(heading)]);
  return { ...start, position, target: vec3.add(position, vec3.scale(forward, TARGET_DISTANCE)) };
}

/** From high above the start, with most of the scene in view. */
function overview(start: CameraPose, box: bounds.Bounds): CameraPose {
  const position = vec3.add(start.position, [0, 4 * CLIMB, 0]);
  const forward = vec3.normalize(vec3.subtract(bounds.center(box), position));
  return { ...start, position, target: vec3.add(position, vec3.scale(forward, TARGET_DISTANCE)) };
}

export interface FlightOptions {
  /** At WebGPU's default limits, with this many splats. It then leaves out the comparison, whose pictures do not fit. */
  readonly portableBudget?: number;
}

/** `ms` is the mean time from one frame to the next. The first stop is where the flight begins. */
export async function measureFlight(
  url: string,
  stops: readonly CameraPose[],
  { portableBudget }: FlightOptions = {},
): Promise<Measurement> {
  const shownAtMs: number[] = [];
  const stage = await createStage(document.createElement('canvas'), { portable: !!portableBudget }, () =>
    shownAtMs.push(performance.now()),
  );
  const { runtime } = stage;
  const { session, jobs } = runtime;
  try {
    const { gpu, frames } = await runtime.engine();
    session.setState({ splatBudget: portableBudget });
    await stage.open(url, stops[0]);
    await jobs.idle();
    const box = sceneBounds(runtime);
    let [mostSplats, mostBytes] = [0, 0];
    const gpuMs: number[] = [];
    const unsubscribe = session.subscribe(({ detail, frame }, before) => {
      mostSplats = Math.max(mostSplats, detail.splats);
      if (frame === before.frame) return;
      const { used, pooled, retiring } = gpu.memory.report();
      mostBytes = Math.max(mostBytes, used + pooled + retiring);
      gpuMs.push(totalMs(frame!.passTimes));
    });
    shownAtMs.length = 0;
    for (let startMs = performance.now(), share = 0; share < 1; share = (performance.now() - startMs) / FLIGHT_MS) {
      session.setState({ camera: poseAt(share, stops[0], box) });
      await frames.caughtUp();
    }
    const waits = shownAtMs.slice(1).map((ms, at) => ms - shownAtMs[at]);
    const onGpu = timingOfSamples(gpuMs).ms;

    const rests = [...stops, ...RESTS.map((share) => poseAt(share, stops[0], box)), overview(stops[0], box)];
    const pictures: Uint8Array[] = [];
    for (const camera of portableBudget ? rests.slice(0, 1) : rests) {
      session.setState({ camera });
      await jobs.idle();
      if (session.getState().detail.state !== 'sharp') throw new Error('a view at rest did not become sharp');
      pictures.push(await frames.renderer.readPixels());
    }
    unsubscribe();
    stage.requireNoAlert();
    if (portableBudget && mostSplats > portableBudget) throw new Error(`a frame had ${mostSplats} splats`);
    const peakBytes = Math.max(mostBytes, gpu.memory.report().peak);

    runtime.screen.resize(0, 0);
    gpu.memory.budget = FULL_DETAIL_BYTES;
    const decibels: string[] = [];
    for (const [at, camera] of portableBudget ? [] : rests.entries()) {
      session.setState({ camera });
      const full = await render(runtime, { camera: 'viewport', width: WIDTH, height: HEIGHT });
      const db = psnr(pictures[at], full.pixels);
      if (!(db >= LEAST_DB)) throw new Error(`a picture at rest is wrong (${db.toFixed(1)} dB)`);
      decibels.push(db === Infinity ? 'equal' : db.toFixed(1));
    }
    const ms = waits.reduce((sum, wait) => sum + wait, 0) / waits.length;
    const check = [
      `${(1000 / ms).toFixed(1)} frames a second, ${waits.filter((wait) => wait > LATE_MS).length} of ${waits.length} late, the longest ${Math.max(...waits).toFixed(0)} ms`,
      `${onGpu.toFixed(1)} ms on the GPU`,
      `at most ${(mostSplats / 1e6).toFixed(2)} of ${(session.getState().assets.a.splats / 1e6).toFixed(1)} million splats in ${(peakBytes / 1e9).toFixed(2)} GB`,
      ...(decibels.length > 0 ? [`at rest ${decibels.join(', ')} dB from the full detail`] : []),
    ].join('; ');
    return { ...timingOfSamples(waits), ms, peakBytes, check };
  } finally {
    await runtime.release();
  }
}
