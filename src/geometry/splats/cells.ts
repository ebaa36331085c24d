/** The cells into which a streamed scene is cut: a k-d tree, built from an even sample of the splats. */
import { gather, sequence } from '../maths/arrays.ts';
import * as bounds from '../maths/bounds.ts';
import { clamp } from '../maths/clamp.ts';
import type { Vec3 } from '../maths/vec3.ts';
import { coreBoundsOf } from './pack-splats.ts';

interface CellBase {
  /** About how many splats it holds. */
  readonly splats: number;
}

export interface Leaf extends CellBase {
  /** Of its sample, without the outermost. */
  readonly core: bounds.Bounds;
  /** A few of its splats' positions. */
  readonly points: readonly number[];
}

/** A splat belongs to the second half if its coordinate along `axis` is at least `at`. */
export interface Branch extends CellBase {
  readonly axis: number;
  readonly at: number;
  readonly halves: readonly [Cell, Cell];
}

export type Cell = Leaf | Branch;

export interface CellsTask {
  /** Of at least one splat. */
  readonly positions: Float64Array;
  /** How many splats each position stands for. */
  readonly stride: number;
  /** A cell with more is cut in two. */
  readonly leafSplats: number;
}

const POINTS_PER_LEAF = 16;
const MEASURED_POINTS = 512;
const SMALL_CELL_LEAVES = 8;
/** A cell is a sliver if it is so many times as long as it is wide. */
const SLIVER = 3;

const evenly = (members: Uint32Array, most: number): Uint32Array =>
  members.length <= most ? members : sequence(most).map((i) => members[Math.floor((i * members.length) / most)]);

export function cutIntoCells({ positions, stride, leafSplats }: CellsTask): Cell {
  const cut = (members: Uint32Array): Cell => {
    const [splats, core] = [
      stride * members.length,
      coreBoundsOf([gather(positions, 3, evenly(members, MEASURED_POINTS))])!,
    ];
    const sides = bounds.size(core);
    const axes = [0, 1, 2].sort((a, b) => sides[b] - sides[a]);
    // A viewer gives a whole leaf the detail that its nearest end needs.
    const isSliver = sides[axes[0]] > SLIVER * sides[axes[1]] && splats > leafSplats / 3;
    for (const axis of splats > leafSplats || isSliver ? axes : []) {
      const sorted = Float64Array.from(members, (member) => positions[3 * member + axis]).sort();
      // Large cells are halved by count, for even regions. Small ones are cut nearer their middle, for compact leaves.
      const below = sorted.findIndex((value) => value >= bounds.center(core)[axis]) / sorted.length;
      const share = splats > SMALL_CELL_LEAVES * leafSplats ? 0.5 : clamp(below, 0.3, 0.7);
      // Many splats may share the least coordinate, as on a floor, and the first half must not be empty.
      const at = sorted.subarray(Math.floor(share * sorted.length)).find((value) => value > sorted[0]);
      if (at === undefined) continue;
      const half = (isSecond: boolean): Cell =>
        cut(members.filter((member) => positions[3 * member + axis] >= at === isSecond));
      return { splats, axis, at, halves: [half(false), half(true)] };
    }
    return { splats, core, points: [...gather(positions, 3, evenly(members, POINTS_PER_LEAF))] };
  };
  return cut(sequence(positions.length / 3));
}

/** In the tree's order, in which neighbours follow one another. */
export const leavesOf = (cell: Cell): Leaf[] => ('halves' in cell ? cell.halves.flatMap(leavesOf) : [cell]);

/** The largest cells that `fit`, in the tree's order. A leaf is taken whether it fits or not. */
export const largestCells = (cell: Cell, fits: (cell: Cell) => boolean): Cell[] =>
  'halves' in cell && !fits(cell) ? cell.halves.flatMap((half) => largestCells(half, fits)) : [cell];

/** The space of each cell, which holds its least corner and not its greatest. The outer ones reach to infinity. */
export function spacesOf(root: Cell): Map<Cell, bounds.Bounds> {
  const spaces = new Map<Cell, bounds.Bounds>([[root, { min: bounds.EMPTY.max, max: bounds.EMPTY.min }]]);
  for (const [cell, { min, max }] of spaces) {
    if (!('halves' in cell)) continue;
    const onPlane = (corner: Vec3): Vec3 => corner.with(cell.axis, cell.at) as unknown as Vec3;
    spaces.set(cell.halves[0], { min, max: onPlane(max) }).set(cell.halves[1], { min: onPlane(min), max });
  }
  return spaces;
}

/** What one level of detail has in one leaf. */
export interface LeafContent {
  readonly count: number;
  /** Of the splats' centres. */
  readonly core: bounds.Bounds;
  /** Of the splats, to two standard deviations. */
  readonly bound: bounds.Bounds;
  /** The usual standard deviation across a splat's face. */
  readonly splatSize: number;
}
