/** A symmetric, positive definite system of 6 x 6 blocks, most of which may be zero. */
import { Skyline } from './skyline.ts';

export const BLOCK = 6;
/** Factoring is chosen while it costs no more than this many products with the matrix. */
const MAX_FACTORING_PRODUCTS = 200;
const MAX_ITERATIONS = 150;
const TOLERANCE = 1e-3;

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** Reverse Cuthill-McKee order, which keeps linked blocks near each other. The last `dense` blocks stay last. */
function bandOrder(neighbours: readonly (readonly number[])[], dense: number): number[] {
  const sparse = neighbours.length - dense;
  const spreadFrom = (start: number): number[] => {
    const reached = new Set([start]);
    for (const block of reached) for (const other of neighbours[block]) if (other < sparse) reached.add(other);
    return [...reached];
  };
  const order = new Set<number>();
  for (let block = 0; block < neighbours.length; block++) {
    if (order.has(block)) continue;
    for (const next of block < sparse ? spreadFrom(spreadFrom(block).at(-1)!).reverse() : [block]) order.add(next);
  }
  return [...order];
}

export class BlockSystem {
  /** In blocks. */
  readonly size: number;
  /** For a row and a column no greater than it, at `row * size + column`, where the block starts in `values`. */
  readonly offsets: Int32Array;
  /** Each block by rows. Those on the diagonal are whole. */
  readonly values: Float64Array;
  readonly right: Float64Array;
  /** The row and the column of each block, in the order of `values`. */
  readonly #blocks: number[] = [];
  /** The place of each row of blocks in `#factor`. */
  readonly #places: number[] = [];
  /** Of the whole matrix if that is cheap, and otherwise of its diagonal blocks. */
  readonly #factor: Skyline;
  readonly #isDirect: boolean;

  /**
   * Each group, `members` from one of `starts` up to the next in rising order, links all of its blocks with each other.
   * The last `dense` blocks are expected to be linked with most others.
   */
  constructor(size: number, dense: number, starts: ArrayLike<number>, members: ArrayLike<number>) {
    const offsets = new Int32Array(size * size).fill(-1);
    const neighbours = Array.from({ length: size }, (): number[] => []);
    const link = (row: number, column: number): void => {
      offsets[row * size + column] = (BLOCK * BLOCK * this.#blocks.length) / 2;
      this.#blocks.push(row, column);
      neighbours[row].push(column);
      neighbours[column].push(row);
    };
    for (let block = 0; block < size; block++) link(block, block);
    for (let group = 0; group + 1 < starts.length; group++) {
      for (let i = starts[group]; i < starts[group + 1]; i++)
        for (let k = starts[group]; k < i; k++)
          if (offsets[members[i] * size + members[k]] < 0) link(members[i], members[k]);
    }
    this.size = size;
    this.offsets = offsets;
    this.values = new Float64Array((BLOCK * BLOCK * this.#blocks.length) / 2);
    this.right = new Float64Array(BLOCK * size);

    const order = bandOrder(neighbours, dense);
    order.forEach((block, place) => (this.#places[block] = place));
    const firsts = order.map((block) => Math.min(...neighbours[block].map((other) => this.#places[other])));
    const widths = firsts.slice(0, size - dense).map((first, place) => BLOCK * (place + 1 - first));
    const cost = widths.reduce((sum, width) => sum + (BLOCK * width * width) / 2, 0);
    this.#isDirect = cost <= MAX_FACTORING_PRODUCTS * 2 * this.values.length;
    const firstOfRow = (row: number): number =>
      this.#isDirect ? firsts[Math.floor(row / BLOCK)] * BLOCK : row - (row % BLOCK);
    this.#factor = new Skyline(Array.from(this.right, (_, row) => firstOfRow(row)));
  }

  /** Undefined if rounding has left the matrix indefinite. */
  solve(): Float64Array | undefined {
    const [factor, places, blocks] = [this.#factor, this.#places, this.#blocks];
    factor.clear();
    for (let block = 0; block < (this.#isDirect ? blocks.length / 2 : this.size); block++) {
      const [top, left] = [BLOCK * places[blocks[2 * block]], BLOCK * places[blocks[2 * block + 1]]];
      for (let i = 0; i < BLOCK; i++)
        for (let k = 0; k < BLOCK; k++) factor.set(top + i, left + k, this.values[BLOCK * (BLOCK * block + i) + k]);
    }
    if (!factor.factor()) return undefined;
    return this.#isDirect ? this.#solveFactored(this.right) : this.#conjugateGradients();
  }

  #solveFactored(right: Float64Array): Float64Array {
    const placeOf = (i: number): number => BLOCK * this.#places[Math.floor(i / BLOCK)] + (i % BLOCK);
    const ordered = new Float64Array(right.length);
    for (let i = 0; i < right.length; i++) ordered[placeOf(i)] = right[i];
    this.#factor.solve(ordered);
    return right.map((_, i) => ordered[placeOf(i)]);
  }

  #times(vector: Float64Array): Float64Array {
    const [{ values }, blocks, product] = [this, this.#blocks, new Float64Array(vector.length)];
    for (let block = 0, at = 0; block < blocks.length; block += 2) {
      const top = BLOCK * blocks[block];
      const left = BLOCK * blocks[block + 1];
      for (let i = top; i < top + BLOCK; i++) {
        const mirrored = top === left ? 0 : vector[i];
        let sum = 0;
        for (let k = left; k < left + BLOCK; k++, at++) {
          sum += values[at] * vector[k];
          product[k] += values[at] * mirrored;
        }
        product[i] += sum;
      }
    }
    return product;
  }

  #conjugateGradients(): Float64Array {
    const [solution, residual] = [new Float64Array(this.right.length), this.right.slice()];
    const direction = this.#solveFactored(residual);
    let remaining = dot(residual, direction);
    const enough = TOLERANCE ** 2 * remaining;
    for (let iteration = 0; iteration < MAX_ITERATIONS && remaining > enough; iteration++) {
      const bent = this.#times(direction);
      const length = remaining / dot(direction, bent);
      for (let i = 0; i < solution.length; i++) {
        solution[i] += length * direction[i];
        residual[i] -= length * bent[i];
      }
      const [eased, before] = [this.#solveFactored(residual), remaining];
      remaining = dot(residual, eased);
      for (let i = 0; i < solution.length; i++) direction[i] = eased[i] + (remaining / before) * direction[i];
    }
    return solution;
  }
}
