import { sequence } from '../../geometry/maths/arrays.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';

const LEAF_SIZE = 4;

/** To the segment from the origin to `e`, from `p`. */
function segmentDistanceSquared(px: number, py: number, pz: number, ex: number, ey: number, ez: number): number {
  const t = Math.max(0, Math.min(1, (px * ex + py * ey + pz * ez) / (ex * ex + ey * ey + ez * ez || 1)));
  return (px - t * ex) ** 2 + (py - t * ey) ** 2 + (pz - t * ez) ** 2;
}

export function triangleDistanceSquared(mesh: TriangleMesh, triangle: number, x: number, y: number, z: number): number {
  const { positions, indices } = mesh;
  const a = 3 * indices[3 * triangle];
  const b = 3 * indices[3 * triangle + 1];
  const c = 3 * indices[3 * triangle + 2];
  const ux = positions[b] - positions[a];
  const uy = positions[b + 1] - positions[a + 1];
  const uz = positions[b + 2] - positions[a + 2];
  const vx = positions[c] - positions[a];
  const vy = positions[c + 1] - positions[a + 1];
  const vz = positions[c + 2] - positions[a + 2];
  const px = x - positions[a];
  const py = y - positions[a + 1];
  const pz = z - positions[a + 2];
  const nx = uy * vz - uz * vy;
  const ny = uz * vx - ux * vz;
  const nz = ux * vy - uy * vx;
  const nn = nx * nx + ny * ny + nz * nz;
  const s = nx * (py * vz - pz * vy) + ny * (pz * vx - px * vz) + nz * (px * vy - py * vx);
  const t = nx * (uy * pz - uz * py) + ny * (uz * px - ux * pz) + nz * (ux * py - uy * px);
  if (s > 0 && t > 0 && s + t < nn) return (nx * px + ny * py + nz * pz) ** 2 / nn;
  return Math.min(
    segmentDistanceSquared(px, py, pz, ux, uy, uz),
    segmentDistanceSquared(px, py, pz, vx, vy, vz),
    segmentDistanceSquared(px - ux, py - uy, pz - uz, vx - ux, vy - uy, vz - uz),
  );
}

/** Reorders a range of `order` so that no key before `middle` is greater than one after it. */
function partition(order: Uint32Array, keys: Float32Array, first: number, middle: number, end: number): void {
  for (let low = first, high = end - 1; low < high;) {
    const pivot = keys[order[(low + high) >>> 1]];
    let [i, j] = [low, high];
    while (i <= j) {
      while (keys[order[i]] < pivot) i++;
      while (keys[order[j]] > pivot) j--;
      if (i > j) break;
      const swapped = order[i];
      order[i++] = order[j];
      order[j--] = swapped;
    }
    if (middle <= j) high = j;
    else if (middle >= i) low = i;
    else return;
  }
}

/** Each box is six numbers, from `a` and from `b` on: its least x, y, z and its greatest. Touching counts. */
export function boxesMeet(boxes: Float32Array, a: number, b: number): boolean {
  for (let axis = 0; axis < 3; axis++)
    if (boxes[a + axis] > boxes[b + 3 + axis] || boxes[a + 3 + axis] < boxes[b + axis]) return false;
  return true;
}

/** Exact distances to a mesh, in double precision, through a balanced tree of boxes. Node n has children 2n and 2n + 1. */
export class TriangleTree {
  readonly #mesh: TriangleMesh;
  readonly #order: Uint32Array;
  /** Least x, y, z and greatest x, y, z. */
  readonly #boxes: Float32Array;
  /** The triangle that answered the last query. It is a good first guess for a point nearby. */
  #last = 0;

  constructor(mesh: TriangleMesh) {
    const { positions, indices } = mesh;
    const count = indices.length / 3;
    this.#mesh = mesh;
    this.#order = sequence(count);
    this.#boxes = new Float32Array(12 * 2 ** Math.ceil(Math.log2(count / LEAF_SIZE + 1)));
    const centres = [0, 1, 2].map((axis) => {
      const at = (slot: number): number => positions[3 * indices[slot] + axis];
      return new Float32Array(count).map((_, i) => (at(3 * i) + at(3 * i + 1) + at(3 * i + 2)) / 3);
    });
    this.#build(1, 0, count, centres);
  }

  /** To the nearest triangle that `accept` lets through, or `limit` if none is nearer than that. */
  distance(x: number, y: number, z: number, limit = Infinity, accept?: (triangle: number) => boolean): number {
    return this.#nearest(x, y, z, 0, limit, accept);
  }

  /** The distance, or `floor` if that is more. The search ends at the first triangle so near. */
  distanceAbove(x: number, y: number, z: number, floor: number): number {
    return Math.max(floor, this.#nearest(x, y, z, floor, Infinity));
  }

  #nearest(
    x: number,
    y: number,
    z: number,
    floor: number,
    limit: number,
    accept?: (triangle: number) => boolean,
  ): number {
    const boxes = this.#boxes;
    const guess = accept ? Infinity : triangleDistanceSquared(this.#mesh, this.#last, x, y, z);
    let best = Number.isNaN(guess) ? Infinity : guess;
    const toBox = (node: number): number =>
      Math.max(0, boxes[6 * node] - x, x - boxes[6 * node + 3]) ** 2 +
      Math.max(0, boxes[6 * node + 1] - y, y - boxes[6 * node + 4]) ** 2 +
      Math.max(0, boxes[6 * node + 2] - z, z - boxes[6 * node + 5]) ** 2;
    const visit = (node: number, first: number, end: number, bound: number): void => {
      if (bound >= best || bound >= limit * limit || best <= floor * floor) return;
      if (end - first <= LEAF_SIZE) {
        for (let i = first; i < end; i++) {
          if (accept && !accept(this.#order[i])) continue;
          const squared = triangleDistanceSquared(this.#mesh, this.#order[i], x, y, z);
          if (!(squared < best)) continue;
          best = squared;
          this.#last = this.#order[i];
        }
        return;
      }
      const middle = (first + end) >>> 1;
      const left = toBox(2 * node);
      const right = toBox(2 * node + 1);
      if (left <= right) visit(2 * node, first, middle, left);
      visit(2 * node + 1, middle, end, right);
      if (left > right) visit(2 * node, first, middle, left);
    };
    visit(1, 0, this.#order.length, 0);
    return Math.min(limit, Math.sqrt(best));
  }

  /** Visits the triangles of each leaf to which `enters` leads. It is shown a box as six numbers, from `at` on. */
  search(enters: (boxes: Float32Array, at: number) => boolean, visit: (triangle: number) => void): void {
    const descend = (node: number, first: number, end: number): void => {
      if (!enters(this.#boxes, 6 * node)) return;
      if (end - first <= LEAF_SIZE) {
        for (let i = first; i < end; i++) visit(this.#order[i]);
        return;
      }
      descend(2 * node, first, (first + end) >>> 1);
      descend(2 * node + 1, (first + end) >>> 1, end);
    };
    descend(1, 0, this.#order.length);
  }

  /** Visits once each pair of triangles whose leaves' boxes meet. */
  searchPairs(visit: (a: number, b: number) => void): void {
    const order = this.#order;
    const descend = (a: number, aFirst: number, aEnd: number, b: number, bFirst: number, bEnd: number): void => {
      if (bEnd <= aFirst || !boxesMeet(this.#boxes, 6 * a, 6 * b)) return;
      if (aEnd - aFirst > Math.max(LEAF_SIZE, bEnd - bFirst)) {
        descend(2 * a, aFirst, (aFirst + aEnd) >>> 1, b, bFirst, bEnd);
        descend(2 * a + 1, (aFirst + aEnd) >>> 1, aEnd, b, bFirst, bEnd);
      } else if (bEnd - bFirst > LEAF_SIZE) {
        descend(a, aFirst, aEnd, 2 * b, bFirst, (bFirst + bEnd) >>> 1);
        descend(a, aFirst, aEnd, 2 * b + 1, (bFirst + bEnd) >>> 1, bEnd);
      } else {
        for (let i = aFirst; i < aEnd; i++)
          for (let j = Math.max(bFirst, i + 1); j < bEnd; j++) visit(order[i], order[j]);
      }
    };
    descend(1, 0, order.length, 1, 0, order.length);
  }

  #build(node: number, first: number, end: number, centres: readonly Float32Array[]): void {
    const [order, boxes] = [this.#order, this.#boxes];
    const { positions, indices } = this.#mesh;
    const at = 6 * node;
    if (end - first <= LEAF_SIZE) {
      boxes.fill(Infinity, at, at + 3).fill(-Infinity, at + 3, at + 6);
      for (let i = 3 * first; i < 3 * end; i++) {
        const vertex = indices[3 * order[Math.floor(i / 3)] + (i % 3)];
        for (let axis = 0; axis < 3; axis++) {
          boxes[at + axis] = Math.min(boxes[at + axis], positions[3 * vertex + axis]);
          boxes[at + 3 + axis] = Math.max(boxes[at + 3 + axis], positions[3 * vertex + axis]);
        }
      }
      return;
    }
    const spreads = centres.map((keys) => {
      let [low, high] = [Infinity, -Infinity];
      for (let i = first; i < end; i += 1 + ((end - first) >>> 6)) {
        low = Math.min(low, keys[order[i]]);
        high = Math.max(high, keys[order[i]]);
      }
      return high - low;
    });
    const middle = (first + end) >>> 1;
    partition(order, centres[spreads.indexOf(Math.max(...spreads))], first, middle, end);
    this.#build(2 * node, first, middle, centres);
    this.#build(2 * node + 1, middle, end, centres);
    for (let i = 0; i < 6; i++) boxes[at + i] = (i < 3 ? Math.min : Math.max)(boxes[2 * at + i], boxes[2 * at + 6 + i]);
  }
}
