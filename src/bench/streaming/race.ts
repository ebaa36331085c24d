/** How soon a streamed scene is within 30 dB of its final picture over a slow line, here and in PlayCanvas. */
import { messageOf } from '../../formats/format-error.ts';
import { psnr } from '../../geometry/pictures/psnr.ts';
import type { CameraPose } from '../../scene/document.ts';
import { timingOfSamples } from '../timing.ts';
import type { Measurement } from '../workload.ts';
import { createStage, HEIGHT, WIDTH } from './stage.ts';

const NEAR_DB = 30;
const SAMPLE_MS = 100;
/** A picture darker than this on average, out of 255, shows no scene. */
const LEAST_BRIGHTNESS = 10;

/** Holds the page's network to 50 Mbit/s and 40 ms with no cache, or lets it go. */
export type HoldLine = (isHeld: boolean) => Promise<void>;

export interface Racer {
  /** Resolves when nothing more will come, straight after a last frame. */
  stream(url: string, pose: CameraPose): Promise<void>;
  dispose(): Promise<void> | void;
}

/** It calls `onFrame` after each frame, while the canvas can be read. Its device is made before the clock starts. */
export type CreateRacer = (canvas: HTMLCanvasElement, onFrame: () => void) => Promise<Racer>;

const createOurs: CreateRacer = async (canvas, onFrame) => {
  const stage = await createStage(canvas, {}, onFrame);
  const { runtime } = stage;
  return {
    async stream(url, pose) {
      await stage.open(url, pose);
      await runtime.jobs.idle();
      stage.requireNoAlert();
    },
    dispose: () => runtime.release(),
  };
};

interface Lap {
  readonly firstMs: number;
  readonly nearMs: number;
  readonly finalMs: number;
}

async function lap(create: CreateRacer, url: string, pose: CameraPose): Promise<Lap> {
  const canvas = document.createElement('canvas');
  const shots: { ms: number; picture: Promise<ImageBitmap> }[] = [];
  let startMs = Infinity;
  // Of the frames within one interval only the last is kept, so that one which then stays is not missed.
  const racer = await create(canvas, () => {
    const ms = performance.now() - startMs;
    if (ms < 0) return;
    if (Math.floor(ms / SAMPLE_MS) === Math.floor((shots.at(-1)?.ms ?? -Infinity) / SAMPLE_MS))
      void shots.pop()!.picture.then((picture) => picture.close());
    shots.push({ ms, picture: createImageBitmap(canvas) });
  });
  try {
    startMs = performance.now();
    await racer.stream(url, pose);
    startMs = Infinity;
    const context = new OffscreenCanvas(WIDTH, HEIGHT).getContext('2d', { alpha: false })!;
    const pixelsAt = async (at: number): Promise<Uint8ClampedArray> => {
      context.clearRect(0, 0, WIDTH, HEIGHT);
      context.drawImage(await shots[at].picture, 0, 0);
      return context.getImageData(0, 0, WIDTH, HEIGHT).data;
    };
    const isLit = (pixels: Uint8ClampedArray): boolean =>
      pixels.reduce((sum, value, at) => sum + (at % 4 < 3 ? value : 0), 0) > LEAST_BRIGHTNESS * 3 * WIDTH * HEIGHT;
    const final = await pixelsAt(shots.length - 1);
    if (!isLit(final)) throw new Error('its final picture is black');
    // Pictures only get closer, so halving finds the first that is close enough.
    const firstThat = async (test: (pixels: Uint8ClampedArray) => boolean): Promise<number> => {
      let [fails, passes] = [-1, shots.length - 1];
      while (passes - fails > 1) {
        const at = (fails + passes) >> 1;
        if (test(await pixelsAt(at))) passes = at;
        else fails = at;
      }
      return shots[passes].ms;
    };
    const nearMs = await firstThat((pixels) => psnr(pixels, final) >= NEAR_DB);
    return { firstMs: await firstThat(isLit), nearMs, finalMs: shots.at(-1)!.ms };
  } finally {
    for (const { picture } of shots) (await picture).close();
    await racer.dispose();
  }
}

const seconds = (laps: readonly Lap[], key: keyof Lap): string =>
  laps.map((each) => (each[key] / 1000).toFixed(2)).join(', ');
const describe = (laps: readonly Lap[]): string =>
  `first picture after ${seconds(laps, 'firstMs')} s, within ${NEAR_DB} dB after ${seconds(laps, 'nearMs')} s, final after ${seconds(laps, 'finalMs')} s`;

/** `ms` is the mean over the poses, from the request for `lod-meta.json`. */
export async function measureRace(url: string, poses: readonly CameraPose[], holdLine: HoldLine): Promise<Measurement> {
  const { createPlayCanvas, PEER_NAME } = await import('./playcanvas-racer.ts');
  const meanMs = (all: readonly Lap[]): number => all.reduce((sum, { nearMs }) => sum + nearMs, 0) / all.length;
  await holdLine(true);
  try {
    const [ours, theirs]: Lap[][] = [[], []];
    let failure: string | undefined;
    for (const pose of poses) {
      ours.push(await lap(createOurs, url, pose));
      failure ??= await lap(createPlayCanvas, url, pose).then((each) => void theirs.push(each), messageOf);
    }
    const timing = { ...timingOfSamples(ours.map(({ nearMs }) => nearMs)), ms: meanMs(ours) };
    if (failure) return { ...timing, check: describe(ours), peer: { name: PEER_NAME, failure } };
    return {
      ...timing,
      check: `${describe(ours)}; the peer's ${describe(theirs)}`,
      peer: { name: PEER_NAME, ms: meanMs(theirs), error: 0 },
    };
  } finally {
    await holdLine(false);
  }
}
