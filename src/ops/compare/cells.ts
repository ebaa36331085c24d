/** Samples of a surface, sorted into cubic cells. */
import * as bounds from '../../geometry/maths/bounds.ts';

/** Three cell coordinates of this many values make one exact number. */
const SPAN = 2 ** 17;
const SIZING_SAMPLES = 12_000;
/** A cell needs a few samples to have a normal. */
const LEAST_PER_CELL = 5;

const keyOf = (points: ArrayLike<number>, index: number, size: number): number =>
  Math.floor(points[3 * index] / size) +
  SPAN * (Math.floor(points[3 * index + 1] / size) + SPAN * Math.floor(points[3 * index + 2] / size));

const NEIGHBOUR_KEYS = [-1, 0, 1].flatMap((x) =>
  [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((z) => x + SPAN * (y + SPAN * z))),
);

export class Cells {
  /** For each cell that holds any, the indices of its points. */
  readonly members = new Map<number, number[]>();
  readonly #size: number;

  constructor(points: Float32Array, size: number, stride = 1) {
    this.#size = size;
    for (let index = 0; 3 * index < points.length; index += stride) {
      const key = keyOf(points, index, size);
      const known = this.members.get(key);
      if (known) known.push(index);
      else this.members.set(key, [index]);
    }
  }

  /** The members of a place's cell and of the 26 around it. */
  around(place: ArrayLike<number>): number[][] {
    const key = keyOf(place, 0, this.#size);
    return NEIGHBOUR_KEYS.map((offset) => this.members.get(key + offset)).filter((members) => members !== undefined);
  }
}

/** The size at which about `wanted` cells cover the surface, or fewer if it has too few samples. Lone strays do not count. */
export function cellSizeFor(samples: Float32Array, wanted: number): number {
  const count = samples.length / 3;
  const stride = Math.ceil(count / Math.max(SIZING_SAMPLES, 2 * LEAST_PER_CELL * wanted));
  const target = Math.max(1, Math.min(wanted, count / LEAST_PER_CELL));
  let size = bounds.longestSide(bounds.ofPositions(samples)) / Math.sqrt(target / 2);
  if (!(size > 0)) throw new Error('its points are all in one place.');
  for (let round = 0; round < 8; round++) {
    const cells = [...new Cells(samples, size, stride).members.values()];
    const filled = cells.filter(({ length }) => length > 1).length;
    // If most cells hold one sample, they are too small, however few the others are.
    const factor = cells.length > count / stride / 2 ? 2 : Math.sqrt(filled / target);
    size *= factor;
    if (Math.abs(factor - 1) < 0.05) break;
  }
  return size;
}
