import type { Model } from '../models/model.ts';
import { inSpans } from '../work/in-spans.ts';
import { mergedOrigin } from './merge-triangles.ts';

function mix(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

/** The same for both directions, and zero between two corners at one position. */
const edgeHash = (a: number, b: number): number => (a === b ? 0 : mix(a + b));

/**
 * Whether any edge has an odd number of triangles, with equal positions merged. It needs no table of edges: their hashes
 * cancel in pairs, so it takes a fraction of the time of writing the mesh, and misses one open mesh in four billion.
 */
export async function isOpen(model: Model, signal?: AbortSignal): Promise<boolean> {
  const origin = mergedOrigin(model, 'triangles');
  const point = new Float32Array(3);
  const bits = new Int32Array(point.buffer);
  let [left, hashes, sinceTurn] = [0, new Int32Array(0), 0];
  const run = (count: number, work: (first: number, end: number) => void): Promise<void> | void => {
    if ((sinceTurn += count) < 2 ** 16) return work(0, count);
    sinceTurn = 0;
    return inSpans(count, signal, work, 2 ** 16);
  };
  for (const { primitive, modelFromPrimitive: m } of model.placements) {
    const { kind, positions: p, indices } = model.primitives[primitive];
    if (kind !== 'triangles') continue;
    if (hashes.length < p.length / 3) hashes = new Int32Array(p.length / 3);
    const own = hashes;
    await run(p.length / 3, (first, end) => {
      for (let at = 3 * first; at < 3 * end; at += 3) {
        // Adding zero gives -0 the bits of 0.
        for (let row = 0; row < 3; row++)
          point[row] =
            m[row] * p[at] + m[row + 4] * p[at + 1] + m[row + 8] * p[at + 2] + (m[row + 12] - origin[row]) + 0;
        own[at / 3] = mix(bits[0] + mix(bits[1] + mix(bits[2] + 1)));
      }
    });
    await run(indices.length / 3, (first, end) => {
      let sum = 0;
      for (let at = 3 * first; at < 3 * end; at += 3) {
        const a = own[indices[at]];
        const b = own[indices[at + 1]];
        const c = own[indices[at + 2]];
        sum ^= edgeHash(a, b) ^ edgeHash(b, c) ^ edgeHash(c, a);
      }
      left ^= sum;
    });
  }
  return left !== 0;
}
