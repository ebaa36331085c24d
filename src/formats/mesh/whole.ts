/** The quick way for the usual mesh, in which every vertex is sound and used, so that nothing need be renumbered. */
import type { Bounds } from '../../geometry/maths/bounds.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';

/** Leaves room in single precision for sums and differences of positions. */
export const LARGEST_COORDINATE = 1e37;

/** The array itself if its buffer holds nothing else, and otherwise a copy. */
export function exactly<T extends Float32Array | Uint32Array | Uint8Array>(values: T): T {
  return (values.byteLength === values.buffer.byteLength ? values : values.slice()) as T;
}

/** Also false if an index is out of range. */
export function usesAll(indices: Uint32Array, vertexCount: number): boolean {
  if (indices.length < vertexCount) return false;
  const used = new Uint8Array(vertexCount);
  for (let i = 0; i < indices.length; i++) {
    if (indices[i] >= vertexCount) return false;
    used[indices[i]] = 1;
  }
  return !used.includes(0);
}

export function singlesAbout(positions: Float32Array | Float64Array, origin: Vec3): Float32Array<ArrayBuffer> {
  if (!origin.some(Boolean))
    return positions instanceof Float32Array
      ? (exactly(positions) as Float32Array<ArrayBuffer>)
      : new Float32Array(positions);
  const singles = new Float32Array(positions.length);
  for (let axis = 0; axis < 3; axis++)
    for (let at = axis; at < singles.length; at += 3) singles[at] = positions[at] - origin[axis];
  return singles;
}

/** Nothing, if any position is too large or not a number. */
export function boundsIfSound(positions: Float32Array): Bounds | undefined {
  let minX = Infinity;
  let minY = Infinity;
  let minZ = Infinity;
  let maxX = -Infinity;
  let maxY = -Infinity;
  let maxZ = -Infinity;
  for (let at = 0; at < positions.length; at += 3) {
    const x = positions[at];
    const y = positions[at + 1];
    const z = positions[at + 2];
    if (x >= minX && x <= maxX && y >= minY && y <= maxY && z >= minZ && z <= maxZ) continue;
    if (!(Math.abs(x) + Math.abs(y) + Math.abs(z) < LARGEST_COORDINATE / 9)) return undefined;
    minX = Math.min(minX, x);
    minY = Math.min(minY, y);
    minZ = Math.min(minZ, z);
    maxX = Math.max(maxX, x);
    maxY = Math.max(maxY, y);
    maxZ = Math.max(maxZ, z);
  }
  return { min: [minX, minY, minZ], max: [maxX, maxY, maxZ] };
}
