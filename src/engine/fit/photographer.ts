import type { Camera } from '../../geometry/cameras/camera.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import { FrameTargets } from '../frame/frame-targets.ts';
import { DEFAULT_FRAME_SETTINGS } from '../frame/request.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { HandleGroup } from '../gpu/handle-group.ts';
import type { SplatObject } from '../splats/project.ts';
import { SplatRasteriser, type SplatReport } from '../splats/splat-rasteriser.ts';
import type { FitView } from './loss.ts';
import { MAX_STEPS_PER_SUBMISSION, type ViewSource } from './train.ts';

export type Shot = Omit<FitView, 'photo'>;

/** Draws a submission's worth of shots. The pictures last until the call after the next; any that overflowed is left out. */
export type Photograph = (shots: readonly Shot[]) => Promise<FitView[]>;

/** For square pictures of splats at rest, whose textures go into `handles`. */
export async function preparePhotographer(
  gpu: Gpu,
  handles: HandleGroup,
  objects: readonly SplatObject[],
  sidePx: number,
): Promise<Photograph> {
  const cores = objects.some(({ splats }) => splats.hasCores);
  const draw = await new SplatRasteriser(gpu).prepare({ splats: true, meshes: false, counts: false, cores });
  const newRoll = (): FrameTargets[] =>
    Array.from({ length: MAX_STEPS_PER_SUBMISSION }, () => handles.add(new FrameTargets(gpu, sidePx, sidePx)));
  const rolls = [newRoll(), newRoll()];
  const { depth, slots } = rolls[0][0];
  return async (shots) => {
    const [films] = rolls.reverse();
    const reports: Promise<SplatReport>[] = [];
    gpu.submit('draw the original', (recorder) => {
      for (const [i, shot] of shots.entries()) {
        const frame = { ...DEFAULT_FRAME_SETTINGS, ...shot, objects, targets: { color: films[i].color, depth, slots } };
        recorder.withScratch(() => reports.push(draw(recorder, frame)));
      }
    });
    const views = shots.map((shot, i) => ({ ...shot, photo: films[i].color }));
    return (await Promise.all(reports)).flatMap(({ complete }, i) => (complete ? views[i] : []));
  };
}

/** Views to train on. They are drawn a submission ahead, so that the GPU has work while their reports are awaited. */
export function shotsAhead(photograph: Photograph, nextCamera: () => Camera): ViewSource {
  // On one background alone, splats could pass for the original with the wrong opacity.
  const random = seededRandom(1);
  const nextShot = (): Shot => ({ camera: nextCamera(), background: [random(), random(), random()] });
  let ahead = Promise.resolve<FitView[]>([]);
  return async (_, length) => {
    const ready = ahead;
    ahead = photograph(Array.from({ length }, nextShot));
    ahead.catch(() => undefined);
    return (await ready).slice(0, length);
  };
}
