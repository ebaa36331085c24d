/** Which photo each step of a fit takes. It depends on the step alone, so a resumed fit goes on as it would have. */
import { seededRandom } from '../../geometry/maths/random.ts';

export interface Turn {
  /** The photos of the steps from this one to the end of its group's round. */
  readonly photos: readonly number[];
  /** Counts the groups, so that the next is read ahead once. */
  readonly group: number;
  readonly nextGroup: () => readonly number[];
}

/** Decoding a photo takes longer than a step, so a streamed one is used up to this many times while it is on the GPU. */
const MOST_ROUNDS = 4;
/** Unless that would leave fewer passes than this over all the photos. */
const FEWEST_PASSES = 6;

function shuffled(items: readonly number[], seed: number): number[] {
  const random = seededRandom(seed);
  return items
    .map((item) => ({ item, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}

/** Each pass takes the photos in an order of its own, cut into groups that fit on the GPU together. */
export class PhotoOrder {
  /** How many steps it takes for every photo to be seen. */
  readonly passSteps: number;
  readonly #photos: readonly number[];
  readonly #groupSize: number;
  readonly #rounds: number;
  #latest: { pass: number; order: readonly number[] } | undefined;

  constructor(photos: readonly number[], groupSize: number, steps: number) {
    const affordable = Math.min(MOST_ROUNDS, Math.floor(steps / (FEWEST_PASSES * photos.length)));
    this.#photos = photos;
    this.#groupSize = Math.ceil(photos.length / Math.ceil(photos.length / groupSize));
    this.#rounds = groupSize < photos.length ? Math.max(1, affordable) : 1;
    this.passSteps = this.#rounds * photos.length;
  }

  turnAt(step: number): Turn {
    const { first, photos } = this.#groupAt(step);
    return {
      photos: photos.slice((step - first) % photos.length),
      group: first,
      nextGroup: () => this.#groupAt(first + this.#rounds * photos.length).photos,
    };
  }

  #groupAt(step: number): { first: number; photos: readonly number[] } {
    const pass = Math.floor(step / this.passSteps);
    if (this.#latest?.pass !== pass) this.#latest = { pass, order: shuffled(this.#photos, pass) };
    const start = Math.floor((step % this.passSteps) / (this.#rounds * this.#groupSize)) * this.#groupSize;
    const photos = this.#latest.order.slice(start, start + this.#groupSize);
    return { first: pass * this.passSteps + this.#rounds * start, photos };
  }
}
