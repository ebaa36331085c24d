import { sequence } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import type { Surface } from './searches.ts';

/** Spreads ten bits out to every third place. */
function spread(bits: number): number {
  let value = (bits | (bits << 16)) & 0x030000ff;
  value = (value | (value << 8)) & 0x0300f00f;
  value = (value | (value << 4)) & 0x030c30c3;
  return (value | (value << 2)) & 0x09249249;
}

/** The order of some keys of thirty bits, by a radix sort. */
function orderOf(keys: Uint32Array): Uint32Array {
  let [order, next] = [sequence(keys.length), new Uint32Array(keys.length)];
  for (const shift of [0, 10, 20]) {
    const starts = new Uint32Array(1025);
    for (let i = 0; i < keys.length; i++) starts[((keys[i] >>> shift) & 1023) + 1]++;
    for (let digit = 1; digit < 1024; digit++) starts[digit] += starts[digit - 1];
    for (let i = 0; i < keys.length; i++) next[starts[(keys[order[i]] >>> shift) & 1023]++] = order[i];
    [order, next] = [next, order];
  }
  return order;
}

/**
 * A tree of the faces' boxes, in Morton order. It is built in a fraction of a `TriangleTree`'s time, which suits a mesh
 * that changes between searches. The first nodes are the faces themselves.
 */
export class BoxTree {
  readonly #faceCount: number;
  /** Least x, y, z and greatest x, y, z. */
  readonly #boxes: Float32Array;
  /** Two for each node above the faces. */
  readonly #children: Uint32Array;
  readonly #root: number;

  /** Each box is larger than its face by `margin`, which must cover the rounding to single precision. */
  constructor({ positions: p, indices }: Surface, margin: number) {
    const count = (this.#faceCount = indices.length / 3);
    const boxes = (this.#boxes = new Float32Array(12 * count));
    const children = (this.#children = new Uint32Array(4 * count));
    const [whole, keys] = [bounds.ofPositions(p), new Uint32Array(count)];
    const cells = 1023 / (bounds.longestSide(whole) || 1);
    for (let face = 0; face < count; face++) {
      for (let axis = 0; axis < 3; axis++) {
        const a = p[3 * indices[3 * face] + axis];
        const b = p[3 * indices[3 * face + 1] + axis];
        const c = p[3 * indices[3 * face + 2] + axis];
        boxes[6 * face + axis] = Math.min(a, b, c) - margin;
        boxes[6 * face + 3 + axis] = Math.max(a, b, c) + margin;
        keys[face] |= spread(cells * ((a + b + c) / 3 - whole.min[axis])) << axis;
      }
    }
    const order = orderOf(keys);
    let nodes = count;
    const build = (first: number, last: number): number => {
      if (first === last) return order[first];
      const differing = keys[order[first]] ^ keys[order[last]];
      const bit = (2 ** 31) >>> Math.clz32(differing);
      // The last of the faces whose keys lack the highest bit in which any differ.
      let low = differing ? first : (first + last) >>> 1;
      for (let high = differing ? last : low; high - low > 1;) {
        const middle = (low + high) >>> 1;
        if (keys[order[middle]] & bit) high = middle;
        else low = middle;
      }
      const left = build(first, low);
      const right = build(low + 1, last);
      for (let i = 0; i < 3; i++) {
        boxes[6 * nodes + i] = Math.min(boxes[6 * left + i], boxes[6 * right + i]);
        boxes[6 * nodes + 3 + i] = Math.max(boxes[6 * left + 3 + i], boxes[6 * right + 3 + i]);
      }
      children[2 * nodes] = left;
      children[2 * nodes + 1] = right;
      return nodes++;
    };
    this.#root = count > 0 ? build(0, count - 1) : -1;
  }

  /** Visits the faces to which `enters` leads. It is shown a box as six numbers, from `at` on. */
  search(enters: (boxes: Float32Array, at: number) => boolean, visit: (face: number) => void): void {
    for (const stack = this.#root < 0 ? [] : [this.#root]; stack.length > 0;) {
      const node = stack.pop()!;
      if (!enters(this.#boxes, 6 * node)) continue;
      if (node < this.#faceCount) visit(node);
      else stack.push(this.#children[2 * node], this.#children[2 * node + 1]);
    }
  }

  /** Whether a box, as six numbers, touches that of any face. */
  touches(box: Float32Array, node = this.#root): boolean {
    if (node < 0) return false;
    const boxes = this.#boxes;
    for (let axis = 0; axis < 3; axis++)
      if (boxes[6 * node + axis] > box[3 + axis] || boxes[6 * node + 3 + axis] < box[axis]) return false;
    return (
      node < this.#faceCount ||
      this.touches(box, this.#children[2 * node]) ||
      this.touches(box, this.#children[2 * node + 1])
    );
  }

  /** Visits each two faces whose boxes touch, once. */
  forEachPair(visit: (a: number, b: number) => void): void {
    const [boxes, children, faceCount] = [this.#boxes, this.#children, this.#faceCount];
    const meet = (a: number, b: number): void => {
      const i = 6 * a;
      const j = 6 * b;
      if (boxes[i] > boxes[j + 3] || boxes[j] > boxes[i + 3]) return;
      if (boxes[i + 1] > boxes[j + 4] || boxes[j + 1] > boxes[i + 4]) return;
      if (boxes[i + 2] > boxes[j + 5] || boxes[j + 2] > boxes[i + 5]) return;
      if (a < faceCount && b < faceCount) return visit(a, b);
      const larger =
        boxes[i + 3] - boxes[i] + boxes[i + 4] - boxes[i + 1] + boxes[i + 5] - boxes[i + 2] >
        boxes[j + 3] - boxes[j] + boxes[j + 4] - boxes[j + 1] + boxes[j + 5] - boxes[j + 2];
      const opened = b < faceCount || (a >= faceCount && larger) ? a : b;
      meet(children[2 * opened], a + b - opened);
      meet(children[2 * opened + 1], a + b - opened);
    };
    for (let node = faceCount; node <= this.#root; node++) meet(children[2 * node], children[2 * node + 1]);
  }
}
