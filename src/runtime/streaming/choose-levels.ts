/**
 * Chooses a level for each chunk in view, so that the picture's error is least within a budget. Each splat is given a
 * price, each chunk takes the level whose error and price are least together, and the price is raised until all fits.
 */
import type { ChunkLevel } from '../../geometry/splats/splat-levels.ts';

export const NO_LEVEL = -1;

export interface Candidate {
  readonly levels: readonly ChunkLevel[];
  readonly pxPerUnit: number;
  /** How much of the picture it makes. */
  readonly weight: number;
  /** A level that was on screen. It is favoured so that a chunk near a limit does not change back and forth. */
  readonly favoured: number;
}

/** An error of this size on screen is not worth another splat. */
const SHARP_PX = 0.5;
const FAVOUR = 0.85;
/** Of a splat, in pixels of error over the whole picture. The dearest leaves every chunk at its coarsest. */
const [LEAST_PRICE, DEAREST_PRICE] = [1e-14, 1e6];
const SEARCH_STEPS = 12;

/** `usable` has a bit for each level that may be chosen. */
function cheapest({ levels, pxPerUnit, weight, favoured }: Candidate, usable: number, price: number): number {
  let [best, leastCost] = [NO_LEVEL, Infinity];
  for (let level = levels.length - 1; level >= 0; level--) {
    if ((usable & (1 << level)) === 0) continue;
    const allowedPx = favoured !== NO_LEVEL && level > favoured ? FAVOUR * SHARP_PX : SHARP_PX;
    const excessPx = Math.max(0, levels[level].error * pxPerUnit - allowedPx);
    const cost =
      (weight * excessPx + price * levels[level].count) * (level === favoured && price < DEAREST_PRICE ? FAVOUR : 1);
    if (cost < leastCost) {
      best = level;
      leastCost = cost;
    }
    if (excessPx === 0) break;
  }
  return best;
}

export interface Choice {
  /** By candidate. */
  readonly levels: Int8Array;
  /** Whether a budget kept any chunk coarser than it should be. */
  readonly isLimited: boolean;
}

/** Where not even the coarsest levels fit, it gives those. */
export function chooseLevels(
  candidates: readonly Candidate[],
  usable: Int32Array,
  fits: (levels: Int8Array) => boolean,
): Choice {
  const choose = (price: number): Int8Array =>
    new Int8Array(usable.length).map((_, at) => cheapest(candidates[at], usable[at], price));
  let fine = choose(0);
  if (fits(fine)) return { levels: fine, isLimited: false };
  let [tooLow, enough, coarse] = [LEAST_PRICE, DEAREST_PRICE, choose(DEAREST_PRICE)];
  for (let step = 0; step < SEARCH_STEPS; step++) {
    const price = Math.sqrt(tooLow * enough);
    // A chunk that has the same level at both ends has it all the way between.
    const tried = coarse.slice();
    for (let at = 0; at < tried.length; at++)
      if (fine[at] !== coarse[at]) tried[at] = cheapest(candidates[at], usable[at], price);
    if (fits(tried)) [enough, coarse] = [price, tried];
    else [tooLow, fine] = [price, tried];
  }
  return { levels: coarse, isLimited: true };
}

export function splatsIn(candidates: readonly Candidate[], levels: Int8Array): number {
  let sum = 0;
  for (let at = 0; at < levels.length; at++)
    if (levels[at] !== NO_LEVEL) sum += candidates[at].levels[levels[at]].count;
  return sum;
}
