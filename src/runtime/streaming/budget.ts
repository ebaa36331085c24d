/** How many streamed splats a device can hold and draw. */
import type { Gpu } from '../../engine/gpu/gpu.ts';
import { totalMs, type PassTime } from '../../engine/gpu/pass-timer.ts';
import { MAX_SPLATS } from '../../formats/limits.ts';
import { PER_SPLAT_PASSES } from '../frames/frame-pace.ts';

export const STORED_BYTES_PER_SPLAT = 36;
/** The scratch that a frame borrows, with a few tile entries for each splat. */
export const FRAME_BYTES_PER_SPLAT = 150;

/** For the files and the frames together. More would hardly show in a picture, and other tabs need memory too. */
const MOST_BYTES = 1.35e9;
/** Of the memory that nothing else uses. */
const FREE_SHARE = 0.85;
/** Of the streamer's memory. The files have the rest. */
const FRAME_SHARE = 0.55;
/** A phone's GPU shares a small memory with everything else. */
const PHONE_SHARE = 1 / 3;
const AMPLE_DEVICE_GB = 8;

/** For the passes that a smaller picture does not shorten. */
const PER_SPLAT_MS = 6;
/** However slow the GPU. */
const FEWEST_SPLATS = 600_000;
/** The budget moves only when the GPU's speed is off by this factor, and by no more than that at once. */
const SPEED_STEP = 1.3;
const FRAMES_PER_SPEED = 15;

export interface Budget {
  /** In a frame. */
  readonly splats: number;
  /** Of the files on the GPU. */
  readonly bytes: number;
  /** What files and frame may take together where even the coarsest levels exceed those two. */
  readonly utmostBytes: number;
}

/** The most splats of one object that can be on the GPU at once, with room to draw and to edit them. */
export const wholeLimit = ({ memory }: Gpu): number =>
  Math.floor(
    Math.min(MAX_SPLATS, memory.maxBindingSize / 4, memory.budget / (STORED_BYTES_PER_SPLAT + FRAME_BYTES_PER_SPLAT)),
  );

function deviceShare(): number {
  const { deviceMemory = AMPLE_DEVICE_GB } = navigator as { deviceMemory?: number };
  return Math.min(deviceMemory / AMPLE_DEVICE_GB, matchMedia('(hover: none)').matches ? PHONE_SHARE : 1);
}

export class Budgeter {
  readonly #mostBytes = MOST_BYTES * deviceShare();
  #bySpeed: number;
  #speeds: number[] = [];

  constructor(gpu: Gpu) {
    this.#bySpeed = gpu.adapter.software ? FEWEST_SPLATS : Infinity;
  }

  /** `freeBytes` is the GPU's budget without what other objects hold. `chosen` overrides the number of splats. */
  budgetFor(freeBytes: number, chosen?: number): Budget {
    const utmostBytes = FREE_SHARE * freeBytes;
    const allowed = Math.min(
      utmostBytes,
      Math.max(this.#mostBytes, ((chosen ?? 0) * FRAME_BYTES_PER_SPLAT) / FRAME_SHARE),
    );
    const splats = Math.min(chosen ?? this.#bySpeed, (FRAME_SHARE * allowed) / FRAME_BYTES_PER_SPLAT);
    return { splats, bytes: (1 - FRAME_SHARE) * allowed, utmostBytes };
  }

  /** Learns the GPU's speed from a frame of a moving view. Those at rest are left out, so that such a view settles. */
  noteFrame(splats: number, passTimes: readonly PassTime[]): void {
    const ms = totalMs(passTimes.filter(({ name }) => PER_SPLAT_PASSES.has(name)));
    if (!(ms > 0) || splats < FEWEST_SPLATS / 2 || this.#speeds.push(splats / ms) < FRAMES_PER_SPEED) return;
    const median = this.#speeds.splice(0).sort((a, b) => a - b)[FRAMES_PER_SPEED >> 1];
    const affordable = median * PER_SPLAT_MS;
    if (affordable * SPEED_STEP < splats)
      this.#bySpeed = Math.max(FEWEST_SPLATS, Math.min(splats, this.#bySpeed) / SPEED_STEP);
    else if (affordable > this.#bySpeed * SPEED_STEP) this.#bySpeed *= SPEED_STEP;
  }
}
