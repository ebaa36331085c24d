/**
 * Which splats share a chunk of a compressed PLY. Positions and colours are rounded within their chunk's range, so a
 * splat far outside its neighbours' goes to a later chunk. Every chunk but the last is full, so a filler takes its place.
 */
import { gather, upperMedian } from '../../geometry/maths/arrays.ts';
import type { Places } from '../../geometry/splats/quantiser.ts';
import { SH_DC, type SplatBlock } from '../../geometry/splats/splats.ts';
import { spatialOrder } from '../splat-output/spatial-order.ts';
import { bulkOf, distanceAt, largestAt } from '../splat-output/strays.ts';
import { SPLATS_PER_CHUNK } from './compressed-splats.ts';

type Table = Places & Pick<SplatBlock, 'dc'>;

/** In the order, a place that holds no splat. */
export const FILLER = 0xffffffff;

/** A chunk's positions have this many steps along y, the coarsest axis. */
const STEPS = 1023;
/** An outlier lies this many times as far from the middle as nine in ten of its chunk do. */
const OUTLYING = 16;
/** Of a colour from the middle one, where white is 1. Trained scenes stay within this. */
const USUAL_COLOR_REACH = 8;
/** How often outliers are themselves searched for outliers. */
const ROUNDS = 3;

/** The longest side of the box around some rows of three values. */
function spanOf(triples: ArrayLike<number>, splats: Uint32Array): number {
  let span = 0;
  for (let axis = 0; axis < 3; axis++) {
    let low = Infinity;
    let high = -Infinity;
    for (let i = 0; i < splats.length; i++) {
      const value = triples[3 * splats[i] + axis];
      if (value < low) low = value;
      if (value > high) high = value;
    }
    span = Math.max(span, high - low);
  }
  return span;
}

/** There are none while most of the splats are at least four steps large. */
function positionOutliers(table: Table, splats: Uint32Array): number[] {
  const leastSharp = Math.log((4 * spanOf(table.positions, splats)) / STEPS);
  let sharp = 0;
  for (let i = 0; i < splats.length && 2 * sharp <= splats.length; i++)
    if (largestAt(table.logScales, splats[i]) >= leastSharp) sharp++;
  if (2 * sharp > splats.length) return [];
  const { center, radius } = bulkOf(table, splats);
  return [...splats].filter((splat) => distanceAt(table.positions, splat, center) > OUTLYING * radius);
}

function colorOutliers({ dc }: Table, splats: Uint32Array): number[] {
  const usual = USUAL_COLOR_REACH / SH_DC;
  if (spanOf(dc, splats) <= usual) return [];
  const colors = gather(dc, 3, splats);
  const [r, g, b] = [0, 1, 2].map((channel) => upperMedian(colors.filter((_, at) => at % 3 === channel)));
  const distances = Array.from(splats, (splat) => distanceAt(dc, splat, [r, g, b]));
  const reach = Math.max(usual, OUTLYING * upperMedian(distances));
  return [...splats].filter((_, at) => distances[at] > reach);
}

/** Puts fillers in the places of each chunk's outliers, and gives those. */
function takeOutliers(table: Table, order: Uint32Array): Uint32Array {
  const taken: number[] = [];
  for (let first = 0; first < order.length; first += SPLATS_PER_CHUNK) {
    const chunk = order.subarray(first, first + SPLATS_PER_CHUNK);
    const outliers = new Set([...positionOutliers(table, chunk), ...colorOutliers(table, chunk)]);
    if (outliers.size === 0 || outliers.size === chunk.length) continue;
    taken.push(...outliers);
    chunk.set(chunk.map((splat) => (outliers.has(splat) ? FILLER : splat)));
  }
  return Uint32Array.from(taken);
}

function orderOf(table: Table, order: Uint32Array, rounds: number): Uint32Array {
  const outliers = rounds > 0 ? takeOutliers(table, order) : [];
  if (outliers.length === 0) return order;
  const nearby = spatialOrder(gather(table.positions, 3, outliers), SPLATS_PER_CHUNK);
  const later = orderOf(
    table,
    nearby.map((at) => outliers[at]),
    rounds - 1,
  );
  const all = new Uint32Array(SPLATS_PER_CHUNK * Math.ceil(order.length / SPLATS_PER_CHUNK) + later.length).fill(
    FILLER,
  );
  all.set(order);
  all.set(later, all.length - later.length);
  return all;
}

/** Each place's splat, or `FILLER`. Every chunk has at least one splat. */
export const chunkOrder = (table: Table): Uint32Array =>
  orderOf(table, spatialOrder(table.positions, SPLATS_PER_CHUNK), ROUNDS);
