/** How sharp a video's frame is, and how far the picture has moved since an earlier one. */
import type { Size } from '../../geometry/pictures/raster-image.ts';

export interface GreyImage extends Size {
  readonly values: Float32Array;
}

const MAX_TAPS = 5;
const PATCH = 12;
/** How far a patch is sought from where it was in the frame before. */
const REACH = 3;
/** A patch whose values differ less from their mean, of 255, cannot be followed. */
const MIN_TEXTURE = 3;
/** The subject often stays in the middle, so the patches that move more speak for the picture. */
const MOVING_SHARE = 0.6;

/** One channel of a picture, wherever it lies in `values`. */
export interface Channel extends Size {
  readonly values: ArrayLike<number>;
  readonly offset: number;
  readonly pixelStride: number;
  readonly rowStride: number;
}

/** Reduced by a whole factor, to no more than `maxSide`. A large factor reads only some of the pixels. */
export function reduced(channel: Channel, maxSide: number): GreyImage {
  const { values: source, offset, pixelStride, rowStride } = channel;
  const factor = Math.ceil(Math.max(channel.width, channel.height) / maxSide);
  const [width, height] = [Math.floor(channel.width / factor), Math.floor(channel.height / factor)];
  const [values, step] = [new Float32Array(width * height), Math.ceil(factor / MAX_TAPS)];
  const weight = 1 / Math.ceil(factor / step) ** 2;
  for (let down = 0; down < factor; down += step) {
    for (let across = 0; across < factor; across += step) {
      for (let y = 0, to = 0; y < height; y++) {
        let from = offset + (factor * y + down) * rowStride + across * pixelStride;
        for (let x = 0; x < width; x++, from += factor * pixelStride) values[to++] += weight * source[from];
      }
    }
  }
  return { width, height, values };
}

/** A shaken frame is blurred along one direction, so the direction with the least fine detail counts. */
export function sharpnessOf({ width, values }: GreyImage): number {
  const energies = [1, width, width + 1, width - 1].map((step, direction) => {
    let sum = 0;
    for (let at = step; at + step < values.length; at += 3)
      sum += (2 * values[at] - values[at - step] - values[at + step]) ** 2;
    return direction < 2 ? sum : sum / 2;
  });
  return Math.min(...energies);
}

interface Patch {
  readonly x: number;
  readonly y: number;
  readonly texture: number;
  shift: readonly [x: number, y: number];
}

/** Follows patches of one frame through those after it. */
export class MotionMeter {
  readonly #first: GreyImage;
  readonly #patches: Patch[] = [];

  constructor(first: GreyImage) {
    const { width, height } = first;
    const blank = { width, height, values: new Float32Array(width * height) };
    this.#first = first;
    for (let y = PATCH / 2; y + 1.5 * PATCH <= height; y += PATCH) {
      for (let x = PATCH / 2; x + 1.5 * PATCH <= width; x += PATCH) {
        const texture = this.#difference({ x, y }, blank, 0, 0);
        if (texture >= MIN_TEXTURE) this.#patches.push({ x, y, texture, shift: [0, 0] });
      }
    }
  }

  /** In pixels. It is infinite if the patches are lost, or if the first frame had none. */
  distanceTo(frame: GreyImage): number {
    const distances = this.#patches.map((patch) => {
      const [lastX, lastY] = patch.shift;
      let least = this.#difference(patch, frame, lastX, lastY);
      for (let y = lastY - REACH; y <= lastY + REACH; y++) {
        for (let x = lastX - REACH; x <= lastX + REACH; x++) {
          // A patch on a straight edge fits anywhere along it, and must not wander.
          const difference = 1.1 * this.#difference(patch, frame, x, y);
          if (difference < least) [least, patch.shift] = [difference, [x, y]];
        }
      }
      return least < 0.8 * patch.texture ? Math.hypot(...patch.shift) : Infinity;
    });
    return Float64Array.from(distances).sort()[Math.floor(MOVING_SHARE * distances.length)] ?? Infinity;
  }

  /** The standard deviation of the differences, which a change of exposure leaves nearly alone. */
  #difference({ x, y }: Pick<Patch, 'x' | 'y'>, frame: GreyImage, shiftX: number, shiftY: number): number {
    const { width, height, values } = this.#first;
    if (Math.min(x + shiftX, y + shiftY) < 0 || x + shiftX + PATCH > width || y + shiftY + PATCH > height)
      return Infinity;
    let sum = 0;
    let squares = 0;
    for (let row = y; row < y + PATCH; row++) {
      for (let at = row * width + x; at < row * width + x + PATCH; at++) {
        const difference = values[at] - frame.values[at + shiftY * width + shiftX];
        sum += difference;
        squares += difference * difference;
      }
    }
    return Math.sqrt(Math.max(0, squares / PATCH ** 2 - (sum / PATCH ** 2) ** 2));
  }
}
