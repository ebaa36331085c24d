/** What the readers of poses share. */
import type { CapturePoints, Photo } from '../../geometry/captures/capture.ts';
import { Growable } from '../bytes/growable.ts';

export const MAX_PHOTOS = 20_000;

/** A photo that poses name, before its file has been found. */
export type PosedPhoto = Omit<Photo, 'blob'> & {
  /** From the folder of the poses. */
  readonly maskPath?: string;
};

/** Gathers points, and passes over those that are not numbers. */
export class PointList {
  readonly #positions = new Growable(Float64Array);
  readonly #colors = new Growable(Float32Array);

  add(position: readonly number[], color: readonly number[]): void {
    if (![...position, ...color].every(Number.isFinite)) return;
    this.#positions.append(position);
    this.#colors.append(color);
  }

  get points(): CapturePoints {
    return { positions: this.#positions.values, colors: this.#colors.values };
  }
}
