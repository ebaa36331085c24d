import { drawInParts, RasterPainter, requestWithin, sharesOf } from '../engine/frame/draw-in-parts.ts';
import {
  DEFAULT_FRAME_SETTINGS,
  FrameRenderer,
  type FrameReport,
  type FrameRequest,
} from '../engine/frame/frame-renderer.ts';
import { GpuModel } from '../engine/frame/gpu-model.ts';
import type { Gpu } from '../engine/gpu/gpu.ts';
import { HandleGroup } from '../engine/gpu/handle-group.ts';
import { totalMs, type PassTime } from '../engine/gpu/pass-timer.ts';
import { cutRanges, evenCosts, tileCosts, type TileRange } from '../engine/splats/parts.ts';
import { resized } from '../geometry/cameras/camera.ts';
import { IDENTITY } from '../geometry/maths/mat4.ts';
import type { Corpus } from './corpus.ts';
import { SPLAT_SCENES } from './splats.ts';
import { timingOfSamples, type Timing } from './timing.ts';
import type { Measurement, Workload } from './workload.ts';

const PARTS = 8;
const SIZE_PX = [7680, 4320] as const;
const ROUNDS = 21;

/** Adds the range's pixels to `picture`, and gives its tile counts if the request asks for them. */
async function drawOnto(
  gpu: Gpu,
  request: FrameRequest,
  range: TileRange,
  picture: Uint32Array,
): Promise<Int32Array | undefined> {
  const painter = new RasterPainter(gpu, request);
  try {
    for await (const { rect, values } of drawInParts(painter, request.camera, range)) {
      const [pixels, first] = [new Uint32Array(values.buffer), rect.y * rect.width];
      for (let i = 0; i < pixels.length; i++) picture[first + i] += pixels[i];
    }
    return painter.tileCounts;
  } finally {
    painter.release();
  }
}

function blendOf({ passTimes }: FrameReport): PassTime {
  const blend = passTimes.find(({ name }) => name === 'blend');
  if (!blend) throw new Error('this GPU has no timers');
  return blend;
}

/**
 * The GPU's time in the blend for each range, over the windows that it is drawn in. All are drawn in turn, round after
 * round with no wait between, since a card that is left idle lowers its clock.
 */
async function blendTimes(gpu: Gpu, request: FrameRequest, ranges: readonly TileRange[]): Promise<Timing[]> {
  const held = new HandleGroup();
  const draws = ranges.flatMap((range, part) =>
    sharesOf(request.camera, range)
      .flat()
      .map(({ window, regions }) => ({
        part,
        window: requestWithin(request, window, regions),
        renderer: held.add(new FrameRenderer(gpu)),
      })),
  );
  try {
    for (const { renderer, window } of draws) await renderer.drawComplete(window);
    const drawRound = (): Promise<FrameReport[]> =>
      Promise.all(draws.map(({ renderer, window }) => renderer.draw(window).report));
    const rounds = await Promise.all(Array.from({ length: gpu.adapter.software ? 1 : ROUNDS }, drawRound));
    const blendMs = (reports: readonly FrameReport[], part: number): number =>
      totalMs(reports.filter((_, index) => draws[index].part === part).map(blendOf));
    return ranges.map((_, part) => timingOfSamples(rounds.map((reports) => blendMs(reports, part))));
  } finally {
    held.release();
  }
}

const furthestFromMean = (times: readonly Timing[]): string => {
  const mean = totalMs(times) / times.length;
  return `${(100 * Math.max(...times.map(({ ms }) => Math.abs(ms / mean - 1)))).toFixed(1)}%`;
};

/** Its time is the slowest part's blend, and its passes are the parts. */
async function measureParts(gpu: Gpu, corpus: Corpus): Promise<Measurement> {
  const camera = resized((await corpus.cameras('references/garden/cameras.json'))[0], ...SIZE_PX);
  const model = await GpuModel.upload(gpu, await corpus.model(...SPLAT_SCENES.garden));
  const request = { objects: [{ model, worldFromModel: IDENTITY }], camera, settings: DEFAULT_FRAME_SETTINGS };
  try {
    const [whole, merged] = [0, 1].map(() => new Uint32Array(camera.width * camera.height));
    const counting = { ...request, settings: { ...request.settings, tileCounts: true } };
    const counts = await drawOnto(gpu, counting, cutRanges(evenCosts(camera), 1)[0], whole);
    const ranges = cutRanges(tileCosts(counts!), PARTS);
    for (const range of ranges) await drawOnto(gpu, request, range, merged);
    if (!merged.every((pixel, i) => pixel === whole[i])) throw new Error('the merged parts differ from the whole');

    const times = await blendTimes(gpu, request, ranges);
    const evenTimes = await blendTimes(gpu, request, cutRanges(evenCosts(camera), PARTS));
    return {
      ...times.reduce((slowest, each) => (each.ms > slowest.ms ? each : slowest)),
      passes: times.map(({ ms }, index) => ({ name: `blend of part ${index + 1}`, ms })),
      check: `every pixel equals the whole's; each part within ${furthestFromMean(times)} of the mean, or ${furthestFromMean(evenTimes)} when cut evenly`,
    };
  } finally {
    model.release();
  }
}

export const SPLAT_PART_WORKLOADS: readonly Workload[] = [{ name: 'splats/parts/garden', runOnCorpus: measureParts }];
