/** Triangles between the vertices of a rim, which they name by their places in it. */
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { spanLoop } from '../remesh/span-loop.ts';
import type { EditMesh } from './edit-mesh.ts';
import { flattening, turnOf, type Triangulate } from './polygons.ts';
import type { HoleRim } from './rims.ts';

/** Up to this many vertices, every way to span a rim is weighed. */
const MOST_WEIGHED = 40;

/**
 * The span that bends least, by dynamic programming as in Liepa's "Filling holes in meshes". A crease costs the root of
 * its angle, so one sharp edge is preferred to several blunt ones, and a missing corner of a box comes back as it was.
 */
function straightestSpan(mesh: EditMesh, rim: HoleRim, isTaken: (a: number, b: number) => boolean): number[] {
  const { points, faces, vertices, perimeter } = rim;
  const count = points.length;
  const crease = (a: Vec3, b: Vec3, from: number, to: number): number =>
    Math.sqrt(vec3.distance(a, b)) * (vec3.dot(a, b) < -0.9 ? 20 : 1) * vec3.distance(points[from], points[to]);
  // For the chain from `first` to `last`: the cost of its best span, and the apex and normal of the face on its chord.
  const best = new Map<number, { cost: number; normal: Vec3; apex: number }>();
  faces.forEach((face, i) => best.set(i * count + i + 1, { cost: 0, normal: mesh.normalOf(face), apex: -1 }));
  const closing = mesh.normalOf(faces[count - 1]);
  for (let width = 2; width < count; width++) {
    for (let first = 0, last = width; last < count; first++, last++) {
      const isWhole = width === count - 1;
      const chord = vec3.subtract(points[last], points[first]);
      const ofChord =
        isWhole || !isTaken(vertices[first], vertices[last]) ? 0.05 * vec3.length(chord) : 1e3 * perimeter;
      let found = { cost: Infinity, normal: closing, apex: first + 1 };
      for (let apex = first + 1; apex < last; apex++) {
        const [left, right] = [best.get(first * count + apex)!, best.get(apex * count + last)!];
        const across = vec3.cross(vec3.subtract(points[apex], points[first]), chord);
        const normal = vec3.normalize(across);
        const isFlat = vec3.length(across) < 1e-4 * vec3.dot(chord, chord);
        let cost = left.cost + right.cost + ofChord + (isFlat ? 100 * perimeter : 0);
        cost += crease(normal, left.normal, first, apex) + crease(normal, right.normal, apex, last);
        if (isWhole) cost += crease(normal, closing, first, last);
        if (cost < found.cost) found = { cost, normal, apex };
      }
      best.set(first * count + last, found);
    }
  }
  const collect = (first: number, last: number): number[] => {
    const { apex } = best.get(first * count + last)!;
    return apex < 0 ? [] : [first, apex, last, ...collect(first, apex), ...collect(apex, last)];
  };
  return collect(0, count - 1);
}

/** Spans rims as they are seen along the first one's normal. Returns undefined if they cross themselves in that view. */
export function projectedSpan(rims: readonly HoleRim[], triangulate: Triangulate): number[] | undefined {
  const flat = flattening(rims[0].center, vec3.normalize(rims[0].areaNormal));
  const polygons = rims.map(({ points }) => points.map(flat));
  const [all, triangles] = [polygons.flat(), triangulate(polygons, -1, false)];
  const turns = triangles.map(([a, b, c]) => turnOf(all[a], all[b], all[c]));
  return turns.some((turn) => turn < -1e-9 * vec3.length(rims[0].areaNormal)) ? undefined : triangles.flat();
}

/** `isTaken` tells the edges that the mesh has already. */
export function spanRim(
  mesh: EditMesh,
  rim: HoleRim,
  isTaken: (a: number, b: number) => boolean,
  triangulate: Triangulate,
): number[] {
  const { points } = rim;
  if (points.length <= MOST_WEIGHED) return straightestSpan(mesh, rim, isTaken);
  return projectedSpan([rim], triangulate) ?? spanLoop(Float32Array.from(points.flat()), [...points.keys()]);
}
