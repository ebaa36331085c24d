import * as bounds from '../../geometry/maths/bounds.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { CollisionSurface } from '../../geometry/walking/collision-surface.ts';
import { BODY } from '../../geometry/walking/walk.ts';

/** What a cell holds when one opaque layer lies across it. */
const ONE_LAYER = 512;
const FULL = 0xffff;
/** A cell with this share of a layer is solid. Haze and stray splats have less. */
const SOLID_SHARE = 0.4;

/** Cells are kept in bricks of 8 by 8 by 8, which exist only where there is something. */
const BRICK_BITS = 3;
const IN_BRICK = (1 << BRICK_BITS) - 1;
/** Of each coordinate in a brick's key. */
const KEY_BITS = 10;
const IN_KEY = (1 << KEY_BITS) - 1;

/** How much opaque surface lies in each cell of a box. Coordinates are in cells from the box's least corner. */
export class CoverGrid {
  readonly origin: Vec3;
  readonly cell: number;
  readonly size: Vec3;
  readonly #bricks = new Map<number, Uint16Array>();
  #key = -1;
  #brick: Uint16Array = new Uint16Array();
  /** What rounding has left over. It goes to the next cell, so that a great many tiny splats still add up. */
  #remainder = 0;

  constructor(box: bounds.Bounds, cell: number) {
    const [x, y, z] = bounds.size(box).map((side) => Math.floor(side / cell) + 1);
    [this.origin, this.cell, this.size] = [box.min, cell, [x, y, z]];
  }

  /** `layers` is the opaque area over that of a cell's face. Infinity makes the cell solid at any coarseness. */
  add(x: number, y: number, z: number, layers: number): void {
    const { size } = this;
    if (!(x >= 0 && y >= 0 && z >= 0 && x < size[0] && y < size[1] && z < size[2] && layers > 0)) return;
    const key = (x >> BRICK_BITS) | ((y >> BRICK_BITS) << KEY_BITS) | ((z >> BRICK_BITS) << (2 * KEY_BITS));
    if (key !== this.#key) {
      if (!this.#bricks.has(key)) this.#bricks.set(key, new Uint16Array(1 << (3 * BRICK_BITS)));
      [this.#key, this.#brick] = [key, this.#bricks.get(key)!];
    }
    const at = (x & IN_BRICK) | ((y & IN_BRICK) << BRICK_BITS) | ((z & IN_BRICK) << (2 * BRICK_BITS));
    const amount = Math.min(FULL, layers * ONE_LAYER) + this.#remainder;
    this.#remainder = amount % 1;
    this.#brick[at] = Math.min(FULL, this.#brick[at] + amount);
  }

  /** The same cover in cells that are a whole number of times as wide. */
  coarsened(factor: number): CoverGrid {
    if (factor === 1) return this;
    const { origin, cell, size } = this;
    const [x, y, z] = size.map((side, axis) => origin[axis] + side * cell);
    const coarse = new CoverGrid({ min: origin, max: [x, y, z] }, cell * factor);
    this.#forEach((i, j, k, amount) =>
      coarse.add(i / factor, j / factor, k / factor, amount === FULL ? Infinity : amount / ONE_LAYER / factor ** 2),
    );
    return coarse;
  }

  /** The solid cells as spans. Gaps that are too low for someone of this height are filled, which leaves far fewer. */
  surface(eyeHeight: number): CollisionSurface {
    const [columnsX, levels, columnsZ] = this.size;
    const solid: number[] = [];
    this.#forEach(
      (x, y, z, amount) => amount >= SOLID_SHARE * ONE_LAYER && solid.push((z * columnsX + x) * levels + y),
    );
    const [starts, heights] = [new Uint32Array(columnsX * columnsZ + 1), [] as number[]];
    const leastGap = (BODY.height * eyeHeight) / this.cell;
    let done = -1;
    for (const index of Uint32Array.from(solid).sort()) {
      const [column, level] = [Math.floor(index / levels), index % levels];
      if (column === done && level - heights.at(-1)! < leastGap) heights[heights.length - 1] = level + 1;
      else {
        while (done < column) starts[++done] = heights.length;
        heights.push(level, level + 1);
      }
    }
    starts.fill(heights.length, done + 1);
    // A surface lies in the middle of its cell on average, and a walker stands on the cell's top.
    const origin: Vec3 = [this.origin[0], this.origin[1] - this.cell / 2, this.origin[2]];
    return { origin, cell: this.cell, eyeHeight, columnsX, columnsZ, starts, heights: Uint16Array.from(heights) };
  }

  #forEach(visit: (x: number, y: number, z: number, amount: number) => unknown): void {
    for (const [key, brick] of this.#bricks) {
      const [x, y, z] = [0, 1, 2].map((axis) => ((key >> (axis * KEY_BITS)) & IN_KEY) << BRICK_BITS);
      for (let at = 0; at < brick.length; at++) {
        if (brick[at] > 0)
          visit(x + (at & IN_BRICK), y + ((at >> BRICK_BITS) & IN_BRICK), z + (at >> (2 * BRICK_BITS)), brick[at]);
      }
    }
  }
}
