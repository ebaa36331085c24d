/** A set of splats, as a bit for each. Masks are never changed once made; the bits past `count` are zero. */
export interface Mask {
  readonly count: number;
  readonly words: Uint32Array<ArrayBuffer>;
}

export const empty = (count: number): Mask => ({ count, words: new Uint32Array(Math.ceil(count / 32)) });

export const has = ({ words }: Mask, index: number): boolean => ((words[index >>> 5] >>> index) & 1) === 1;

const bitsBelow = (index: number): number => (index <= 0 ? 0 : index >= 32 ? -1 : ~(-1 << index));

/** The bits of word `at` that lie from `first` up to `end`. */
const window = (at: number, first: number, end: number): number =>
  bitsBelow(end - 32 * at) & ~bitsBelow(first - 32 * at);

/** For a mask that is still being made. */
export function fill({ words }: Mask, first: number, end: number): void {
  for (let at = first >>> 5; 32 * at < end; at++) words[at] |= window(at, first, end);
}

export function range(count: number, first: number = 0, end: number = count): Mask {
  const mask = empty(count);
  fill(mask, first, end);
  return mask;
}

export function of(count: number, indices: Iterable<number>): Mask {
  const mask = empty(count);
  for (const index of indices) mask.words[index >>> 5] |= 1 << index;
  return mask;
}

function combine(a: Mask, b: Mask, operation: (a: number, b: number) => number): Mask {
  return { count: a.count, words: a.words.map((word, at) => operation(word, b.words[at])) };
}

export const union = (a: Mask, b?: Mask): Mask => (b ? combine(a, b, (x, y) => x | y) : a);
export const without = (a: Mask, b?: Mask): Mask => (b ? combine(a, b, (x, y) => x & ~y) : a);
export const intersection = (a: Mask, b: Mask): Mask => combine(a, b, (x, y) => x & y);
export const complement = (mask: Mask): Mask => without(range(mask.count), mask);

export const equal = (a?: Mask, b?: Mask): boolean =>
  a === b || (a?.count === b?.count && a!.words.every((word, at) => word === b!.words[at]));

export function ones(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** How many splats it holds, from `first` up to `end`. */
export function size(mask: Mask | undefined, first: number = 0, end: number = mask?.count ?? 0): number {
  if (!mask) return 0;
  let sum = 0;
  const [low, high] = [first >>> 5, (end - 1) >> 5];
  for (let at = low; at <= high; at++) {
    sum += ones(at === low || at === high ? mask.words[at] & window(at, first, end) : mask.words[at]);
  }
  return sum;
}

/** Calls `visit` with each place where the bit differs from the one before. The mask starts and ends outside. */
export function forEachEdge({ words }: Mask, visit: (index: number) => void): void {
  let carry = 0;
  for (let at = 0; at < words.length; at++) {
    for (let edges = words[at] ^ ((words[at] << 1) | carry); edges !== 0; edges &= edges - 1) {
      visit(32 * at + 31 - Math.clz32(edges & -edges));
    }
    carry = words[at] >>> 31;
  }
  if (carry) visit(32 * words.length);
}

function forEachRun(mask: Mask, visit: (first: number, end: number) => void): void {
  let first = -1;
  forEachEdge(mask, (index) => {
    if (first >= 0) visit(first, index);
    first = first >= 0 ? -1 : index;
  });
}

/** The same splats, numbered from `offset` on among `count`. */
export function shifted(mask: Mask, offset: number, count: number): Mask {
  const moved = empty(count);
  const [{ words }, start, shift] = [mask, offset >>> 5, offset & 31];
  for (let at = 0; at < words.length; at++) {
    moved.words[start + at] |= words[at] << shift;
    if (shift > 0) moved.words[start + at + 1] = words[at] >>> -shift;
  }
  return moved;
}

/** The `count` splats from `first` on, numbered from 0. */
export function slice({ words }: Mask, first: number, count: number): Mask {
  const [start, shift] = [first >>> 5, first & 31];
  const wordAt = (at: number): number => (words[start + at] >>> shift) | (shift && words[start + at + 1] << -shift);
  return { count, words: empty(count).words.map((_, at) => wordAt(at) & window(at, 0, count)) };
}

/** Its splats in order, or at most `most` of them, evenly spread. */
export function indices(mask: Mask, most: number = Infinity): Uint32Array<ArrayBuffer> {
  const total = size(mask);
  const picked = new Uint32Array(Math.min(most, total));
  let [passed, taken] = [0, 0];
  forEachRun(mask, (first, end) => {
    for (; taken < picked.length; taken++) {
      const index = first + Math.floor((taken * total) / picked.length) - passed;
      if (index >= end) break;
      picked[taken] = index;
    }
    passed += end - first;
  });
  return picked;
}
