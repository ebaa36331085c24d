import type { CapturePoints } from '../../geometry/captures/capture.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';

/** Keeps one point in each cube of about its own size, so that what many photos show does not crowd out the rest. */
export class SpreadPoints {
  /** By the hash of a cube. Two cubes seldom share one, and then only a point is lost. */
  readonly #isTaken: Uint8Array;
  readonly #positions: Float64Array;
  readonly #colors: Uint32Array;
  #count = 0;

  constructor(capacity: number) {
    this.#isTaken = new Uint8Array(8 * capacity + 1);
    this.#positions = new Float64Array(3 * capacity);
    this.#colors = new Uint32Array(capacity);
  }

  /** `color` has red in its lowest byte. */
  add(position: Vec3, size: number, color: number): void {
    const level = Math.ceil(Math.log2(size));
    let hash = level;
    for (const value of position) hash = Math.imul(hash ^ (hash >>> 15) ^ Math.floor(value / 2 ** level), 0x9e3779b1);
    const slot = (hash >>> 0) % this.#isTaken.length;
    if (this.#isTaken[slot]) return;
    this.#isTaken[slot] = 1;
    this.#positions.set(position, 3 * this.#count);
    this.#colors[this.#count++] = color;
  }

  /** The `first` points, followed by a random choice of up to `most` of these. */
  after(first: CapturePoints, most: number): CapturePoints {
    const [random, length] = [seededRandom(3), first.positions.length + 3 * Math.min(most, this.#count)];
    const [positions, colors] = [new Float64Array(length), new Float32Array(length)];
    positions.set(first.positions);
    colors.set(first.colors);
    for (let point = 0, at = first.positions.length; at < length; point++) {
      if (3 * random() * (this.#count - point) >= length - at) continue;
      for (let k = 0; k < 3; k++, at++) {
        positions[at] = this.#positions[3 * point + k];
        colors[at] = ((this.#colors[point] >>> (8 * k)) & 255) / 255;
      }
    }
    return { positions, colors };
  }
}
