/** Sorts the triangles of an object into bodies: what has an inside of its own, and gets a cap of its own. */
import * as bounds from '../../geometry/maths/bounds.ts';
import type { Mat4 } from '../../geometry/maths/mat4.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import type { GpuMeshes, PlacedPiece } from './gpu-meshes.ts';

export interface Body {
  /** The one with the most triangles comes first. */
  readonly pieces: readonly PlacedPiece[];
  readonly modelFromPrimitive: Mat4;
  /** In the primitives' space. */
  readonly bounds: bounds.Bounds;
  readonly isClosed: boolean;
  readonly isInsideOut: boolean;
}

function mixed(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  const twice = Math.imul(once ^ (once >>> 15), 0x846ca68b);
  return twice ^ (twice >>> 16);
}

/** Its volume, negative if it is inside out. Nothing, unless each edge between two positions is matched by one that runs back. */
function enclosedVolume({ positions: p, indices }: Primitive): number | undefined {
  // Adding zero turns -0 into 0.
  const words = new Uint32Array(p.map((value) => value + 0).buffer);
  const keys = new Int32Array(p.length / 3).map((_, i) =>
    mixed(mixed(mixed(words[3 * i]) + words[3 * i + 1]) + words[3 * i + 2]),
  );
  // An edge and its reverse cancel in this sum, which needs neither a table of edges nor a sort.
  const edge = (from: number, to: number): number =>
    mixed(keys[from] + mixed(keys[to])) - mixed(keys[to] + mixed(keys[from]));
  let [unmatched, volume] = [0, 0];
  for (let i = 0; i < indices.length; i += 3) {
    unmatched =
      (unmatched +
        edge(indices[i], indices[i + 1]) +
        edge(indices[i + 1], indices[i + 2]) +
        edge(indices[i + 2], indices[i])) |
      0;
    const a = 3 * indices[i];
    const b = 3 * indices[i + 1];
    const c = 3 * indices[i + 2];
    volume +=
      p[a] * (p[b + 1] * p[c + 2] - p[b + 2] * p[c + 1]) +
      p[a + 1] * (p[b + 2] * p[c] - p[b] * p[c + 2]) +
      p[a + 2] * (p[b] * p[c + 1] - p[b + 1] * p[c]);
  }
  return unmatched === 0 ? volume / 6 : undefined;
}

const volumes = new WeakMap<Primitive, number | undefined>();
const known = new WeakMap<readonly PlacedPiece[], Body[]>();

/**
 * A closed primitive is a body. Open ones that are placed alike may close one another, as a solid of several materials
 * does. Hidden pieces are included.
 */
export function bodiesOf({ placed }: GpuMeshes): readonly Body[] {
  if (known.has(placed)) return known.get(placed)!;
  const bodies: Body[] = [];
  const open = new Map<string, PlacedPiece[]>();
  for (const piece of placed) {
    const { shape, geometry, material, modelFromPrimitive } = piece;
    if (shape.kind !== 'triangles') continue;
    if (!volumes.has(shape)) volumes.set(shape, enclosedVolume(shape));
    const volume = volumes.get(shape);
    if (volume === undefined) {
      const key = modelFromPrimitive.join();
      if (!open.get(key)?.push(piece)) open.set(key, [piece]);
    } else {
      // One that shows only its inward faces is a room or a sky, and is meant to be empty.
      const isInsideOut = volume < 0 && material.source.doubleSided;
      bodies.push({ pieces: [piece], modelFromPrimitive, bounds: geometry.bounds, isClosed: true, isInsideOut });
    }
  }
  for (const pieces of open.values()) {
    pieces.sort((a, b) => b.geometry.elementCount - a.geometry.elementCount);
    const [{ modelFromPrimitive }] = pieces;
    const box = pieces.map(({ geometry }) => geometry.bounds).reduce(bounds.union);
    bodies.push({ pieces, modelFromPrimitive, bounds: box, isClosed: false, isInsideOut: false });
  }
  return known.set(placed, bodies).get(placed)!;
}
