import { sequence } from '../maths/arrays.ts';
import type { Bounds } from '../maths/bounds.ts';
import type { QuadMesh } from './quad-mesh.ts';
import { findRoot } from '../maths/union-find.ts';

/** One connected, closed surface. */
export interface Part {
  /** What it encloses. The wall of a cavity has a negative one. */
  readonly volume: number;
  readonly box: Bounds;
}

export interface Parts {
  readonly parts: readonly Part[];
  /** For each vertex, an index into `parts`. */
  readonly partOf: Uint32Array;
}

export function findParts({ positions: p, quads }: QuadMesh): Parts {
  const parents = sequence(p.length / 3);
  for (let i = 0; i < quads.length; i++) {
    const first = findRoot(parents, quads[i & ~3]);
    const other = findRoot(parents, quads[i]);
    parents[Math.max(first, other)] = Math.min(first, other);
  }

  // A root is its part's lowest vertex, so it is met first.
  const parts: { volume: number; box: { min: [number, number, number]; max: [number, number, number] } }[] = [];
  const partOf = new Uint32Array(parents.length);
  for (let vertex = 0; vertex < parents.length; vertex++) {
    const root = findRoot(parents, vertex);
    partOf[vertex] = root === vertex ? parts.length : partOf[root];
    const { box } = (parts[partOf[vertex]] ??= {
      volume: 0,
      box: { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] },
    });
    for (let axis = 0; axis < 3; axis++) {
      box.min[axis] = Math.min(box.min[axis], p[3 * vertex + axis]);
      box.max[axis] = Math.max(box.max[axis], p[3 * vertex + axis]);
    }
  }
  // By the divergence theorem: each quad's mean z times the area of its shadow.
  for (let i = 0; i < quads.length; i += 4) {
    const a = 3 * quads[i];
    const b = 3 * quads[i + 1];
    const c = 3 * quads[i + 2];
    const d = 3 * quads[i + 3];
    const shadow = ((p[c] - p[a]) * (p[d + 1] - p[b + 1]) - (p[c + 1] - p[a + 1]) * (p[d] - p[b])) / 2;
    parts[partOf[quads[i]]].volume += (shadow * (p[a + 2] + p[b + 2] + p[c + 2] + p[d + 2])) / 4;
  }
  return { parts, partOf };
}

/** The mesh of the parts for which `kept` is true. */
export function keepParts(mesh: QuadMesh, { partOf }: Parts, kept: readonly boolean[]): QuadMesh {
  if (kept.every(Boolean)) return mesh;
  const stays = (vertex: number): boolean => kept[partOf[vertex]];
  let count = 0;
  const newFromOld = partOf.map((part) => (kept[part] ? count++ : 0));
  return {
    positions: mesh.positions.filter((_, i) => stays(Math.floor(i / 3))),
    sharpness: mesh.sharpness.filter((_, vertex) => stays(vertex)),
    quads: mesh.quads.filter(stays).map((vertex) => newFromOld[vertex]),
  };
}

/** The vertex nearest to a point, among those that `accept` lets through. */
export function nearestVertex(
  positions: Float32Array,
  [x, y, z]: readonly number[],
  accept?: (vertex: number) => boolean,
): number {
  let [nearest, least] = [0, Infinity];
  for (let i = 0; i < positions.length; i += 3) {
    const squared = (positions[i] - x) ** 2 + (positions[i + 1] - y) ** 2 + (positions[i + 2] - z) ** 2;
    if (squared >= least || (accept && !accept(i / 3))) continue;
    nearest = i / 3;
    least = squared;
  }
  return nearest;
}
