/** How soon a streamed scene is within 30 dB of its final picture over a slow line, here and in PlayCanvas. */
import { messageOf } from '../../formats/format-error.ts';
import { psnr } from '../../geometry/pictures/psnr.ts';
import type { CameraPose } from '../../scene/document.ts';
import { timingOfSamples } from '../timing.ts';
import type { Measurement } from '../workload.ts';
import { createStage, HEIGHT, WIDTH } from './stage.ts';

const NEAR_DB = 30;
const SAMPLE_MS = 95;
/** A picture darker than this on average, out of 255, shows no scene. */
const LEAST_BRIGHTNESS = 10;

/** Holds the page's network to 50 Mbit/s and 40 ms with no cache, or lets it go. */
export type HoldLine = (isHeld: boolean) => Promise<void>;

export interface Racer {
  /** Resolves when nothing more will come, straight after a last frame. */
  stream(url: string, pose: CameraPose): Promise<void>;
  dispose(): Promise<void> | void;
}

/** It calls `onFrame` at each refresh of the screen, while the canvas can be read. Its device is made before the clock starts. */
export type CreateRacer = (canvas: HTMLCanvasElement, onFrame: (isLast: boolean) => void) => Promise<Racer>;

const createOurs: CreateRacer = async (canvas, onFrame) => {
  let isLast = false;
  const stage = await createStage(canvas, {}, () => onFrame(isLast));
  const { runtime } = stage;
  return {
    async stream(url, pose) {
      await stage.open(url, pose);
      // A view that waits for files draws no frames, so the one on screen is presented again.
      while (!isLast) {
        isLast = runtime.session.getState().detail.state === 'sharp';
        runtime.screen.present();
        await runtime.liveEngine!.frames.caughtUp();
        stage.requireNoAlert();
      }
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
  const racer = await create(canvas, (isLast) => {
    const ms = performance.now() - startMs;
    if (ms >= 0 && (isLast || ms - (shots.at(-1)?.ms ?? -Infinity) >= SAMPLE_MS))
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

const seconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`;
const describe = ({ firstMs, nearMs, finalMs }: Lap): string =>
  `first picture after ${seconds(firstMs)}, within ${NEAR_DB} dB after ${seconds(nearMs)}, final after ${seconds(finalMs)}`;

/** `ms` counts from the request for `lod-meta.json`. */
export async function measureRace(url: string, pose: CameraPose, holdLine: HoldLine): Promise<Measurement> {
  const { createPlayCanvas, PEER_NAME: name } = await import('./playcanvas-racer.ts');
  await holdLine(true);
  try {
    const ours = await lap(createOurs, url, pose);
    const theirs = await lap(createPlayCanvas, url, pose).catch(messageOf);
    const timing = timingOfSamples([ours.nearMs]);
    if (typeof theirs === 'string') return { ...timing, check: describe(ours), peer: { name, failure: theirs } };
    const check = `${describe(ours)}; the peer's ${describe(theirs)}`;
    return { ...timing, check, peer: { name, ms: theirs.nearMs, error: 0 } };
  } finally {
    await holdLine(false);
  }
}
