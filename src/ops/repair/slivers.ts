/** Removes faces that are just a line or a point, and keeps the surface as closed as it was. */
import { FLATNESS } from '../../geometry/health/faces.ts';
import { sequence } from '../../geometry/maths/arrays.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { nextCorner } from '../../geometry/meshes/topology.ts';
import { flatten, ringOf, unite } from './connections.ts';
import { faceOf, type EditMesh } from './edit-mesh.ts';

/** A sliver with an edge shorter than this share of its longest is a needle, whose short edge is collapsed. */
const NEEDLE = 1e-4;
const MAX_PASSES = 24;

/** What counts as a sliver besides a degenerate face: one that is lower than `height` and has a vertex from `firstVertex` on. */
export interface Debris {
  readonly height: number;
  readonly firstVertex: number;
}

interface Sliver {
  /** The corners at which these edges start. */
  readonly shortest: number;
  readonly longest: number;
  readonly length: number;
  readonly isNeedle: boolean;
}

export function findSlivers(mesh: EditMesh, debris?: Debris): Sliver[] {
  const [{ positions: p, indices }, slivers] = [mesh, [] as Sliver[]];
  const squaredAt = (corner: number): number => {
    const a = 3 * indices[corner];
    const b = 3 * indices[nextCorner(corner)];
    return (p[a] - p[b]) ** 2 + (p[a + 1] - p[b + 1]) ** 2 + (p[a + 2] - p[b + 2]) ** 2;
  };
  for (let first = 0; first < indices.length; first += 3) {
    const length = Math.sqrt(Math.max(squaredAt(first), squaredAt(first + 1), squaredAt(first + 2)));
    const isNew = debris && Math.max(indices[first], indices[first + 1], indices[first + 2]) >= debris.firstVertex;
    const least = isNew ? debris.height : 0;
    if (2 * mesh.areaOf(first / 3) > length * Math.max(FLATNESS * length, least)) continue;
    const [shortest, , longest] = [first, first + 1, first + 2].sort((a, b) => squaredAt(a) - squaredAt(b));
    const isNeedle = Math.sqrt(squaredAt(shortest)) <= Math.max(NEEDLE * length, 3 * least);
    slivers.push({ shortest, longest, length, isNeedle });
  }
  return slivers;
}

/** The older vertex of each edge stays where it is. */
function collapse(mesh: EditMesh, needles: readonly Sliver[]): void {
  const parents = sequence(mesh.vertexCount);
  for (const { shortest } of needles) unite(parents, mesh.indices[shortest], mesh.indices[nextCorner(shortest)]);
  mesh.replaceVertices(flatten(parents));
}

/** Each sliver goes, and the faces across its longest edge are split at its middle vertex. */
function dissolve(mesh: EditMesh, slivers: Sliver[]): void {
  const [{ around }, isTouched] = [mesh, new Set<number>()];
  for (const { longest } of slivers.sort((a, b) => b.length - a.length)) {
    const ring = ringOf(around, longest);
    if (ring.some((corner) => isTouched.has(faceOf(corner)))) continue;
    const middle = mesh.fromCorner(longest)[2];
    for (const corner of ring) {
      isTouched.add(faceOf(corner));
      // This leaves the sliver itself as two faces with a vertex twice.
      mesh.splitAt(corner, middle);
    }
  }
  mesh.compact();
}

/** Slivers that only pass their fault on to each other lose their shortest edges in the end, if those are short enough. */
export function removeSlivers(mesh: EditMesh, debris?: Debris): void {
  const isShort = ({ shortest }: Sliver): boolean => {
    const [a, b] = mesh.fromCorner(shortest);
    return vec3.distance(mesh.point(a), mesh.point(b)) < 10 * NEEDLE * mesh.size;
  };
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const slivers = findSlivers(mesh, debris);
    if (slivers.length === 0) return;
    const needles = slivers.filter((each) => each.isNeedle || (pass >= MAX_PASSES - 4 && isShort(each)));
    if (needles.length > 0) collapse(mesh, needles);
    else dissolve(mesh, slivers);
  }
}
