import { DEFAULT_VIDEO, frameCount, VIDEO_LIMITS } from '../../geometry/pictures/video-size.ts';
import { openScene } from '../browser/open-in-page.ts';
import { progressFrom } from '../browser/page-progress.ts';
import { UsageError } from '../errors.ts';
import { LOOK_OPTIONS, readLook } from '../options/look.ts';
import { readPart } from '../options/part.ts';
import { readViewChoice, viewOf, VIEW_CHOICE_OPTIONS, type View } from '../options/view.ts';
import { defineStep } from './step.ts';

export const FILM_OPTIONS = {
  path: { value: 'PATH', help: "turntable, or views (default: a project's saved views if it has two or more)" },
  seconds: { value: 'N', help: `Its length, up to ${VIDEO_LIMITS.seconds} (default ${DEFAULT_VIDEO.seconds})` },
  fps: { value: 'N', help: `Frames in a second (default ${DEFAULT_VIDEO.framesPerSecond})` },
};

export function checkVideoSize({ width, height }: View): void {
  if ([width, height].some((side) => side % 2 === 1 || side < VIDEO_LIMITS.leastSidePx || side > VIDEO_LIMITS.sidePx))
    throw new UsageError(
      `a video cannot be ${width}x${height}: give --size with even sides from ${VIDEO_LIMITS.leastSidePx} to ${VIDEO_LIMITS.sidePx}`,
    );
}

/** Records a video, or one range of its frames. It may be given a `camera`, from which a turntable starts. */
export const step = defineStep({
  name: 'video',
  options: {
    ...VIEW_CHOICE_OPTIONS,
    ...FILM_OPTIONS,
    part: { value: 'I/N', help: 'Which range of frames' },
    ...LOOK_OPTIONS,
  },

  read(args) {
    const film = {
      seconds: args.number('seconds', { min: 0.01, max: VIDEO_LIMITS.seconds }) ?? DEFAULT_VIDEO.seconds,
      framesPerSecond:
        args.integer('fps', { min: 1, max: VIDEO_LIMITS.framesPerSecond }) ?? DEFAULT_VIDEO.framesPerSecond,
    };
    const [count, { index, count: parts } = { index: 1, count: 1 }] = [frameCount(film), readPart(args)];
    const [first, end] = [index - 1, index].map((at) => Math.round((at * count) / parts));
    const path = args.choice('path', ['turntable', 'views']);
    return { look: readLook(args), view: readViewChoice(args), film, path, frames: { first, end } };
  },

  async run({ look, view: chosen, film, path, frames }, { inputs, attached, put, withSession }) {
    const view = await viewOf(chosen, attached.camera?.[0]);
    checkVideoSize(view);
    const inbox = await withSession(
      inputs.map(({ name }) => name),
      async (session) => {
        await openScene(session.page, inputs, look);
        const result = session.inbox();
        await session.page.evaluate(
          async ({ options, mayTour, url, onProgress }) => {
            const isTour = mayTour && (await window.tessera.document()).savedViews.length > 1;
            const path = options.path ?? (isTour ? 'views' : 'turntable');
            await fetch(url, {
              method: 'PUT',
              body: await window.tessera.recordVideo({ ...options, path, onProgress }),
            });
          },
          {
            options: {
              ...view,
              ...film,
              path,
              frames,
              camera: view.camera ?? ('framing' as const),
              mode: look.mode,
              asInPage: look.asInPage,
              animate: look.seconds === undefined,
            },
            mayTour: !view.camera && inputs[0].assets.length === 0,
            url: result.url,
            onProgress: await progressFrom(session.page, 'Recording:'),
          },
        );
        return result;
      },
    );
    await put('frames', new Blob([inbox.bytes()]));
  },
});
