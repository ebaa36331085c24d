import type { QuadMesh } from '../../geometry/meshes/quad-mesh.ts';
import { findParts, nearestVertex } from '../../geometry/meshes/quad-parts.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { MAX_DRAINS } from './cutters.ts';

/** A hole goes straight down unless the nearest way out is further from that than this cosine allows. */
const STEEP = 0.85;

/** Two places well apart on a floor that has room for them, so that air can enter as the cavity empties; or else one. */
function placesOn(floor: readonly Vec3[], width: number): Vec3[] {
  const best = (score: (point: Vec3) => number): Vec3 => floor.reduce((a, b) => (score(b) > score(a) ? b : a));
  const nearestTo = (target: Vec3): Vec3 => best((point) => -vec3.distance(point, target));
  const middle = vec3.scale(floor.reduce(vec3.add), 1 / floor.length);
  const furthest = best((point) => vec3.distance(point, middle));
  const half = vec3.scale(vec3.subtract(furthest, middle), 0.5);
  const pair = [vec3.add(middle, half), vec3.subtract(middle, half)].map(nearestTo);
  return vec3.distance(pair[0], pair[1]) > 2 * width ? pair : [nearestTo(middle)];
}

/**
 * The axes of holes from the floor of each cavity to the outside, largest cavity first. One with less room than a cube
 * of the hole's width gets none. Lengths are in the mesh's units.
 */
export function placeDrains(
  mesh: QuadMesh,
  { up, width, voxelSize }: { readonly up: Vec3; readonly width: number; readonly voxelSize: number },
): [Vec3, Vec3][] {
  const { positions } = mesh;
  const { parts, partOf } = findParts(mesh);
  const heightOf = (vertex: number): number =>
    up[0] * positions[3 * vertex] + up[1] * positions[3 * vertex + 1] + up[2] * positions[3 * vertex + 2];
  const lowest = parts.map(() => Infinity);
  partOf.forEach((part, vertex) => (lowest[part] = Math.min(lowest[part], heightOf(vertex))));
  const floors = parts.map((): Vec3[] => []);
  partOf.forEach((part, vertex) => {
    if (parts[part].volume < -(width ** 3) && heightOf(vertex) < lowest[part] + voxelSize / 2)
      floors[part].push(vec3.at(positions, vertex));
  });

  const isOuter = (vertex: number): boolean => parts[partOf[vertex]].volume > 0;
  return parts
    .map(({ volume }, part) => ({ volume, floor: floors[part] }))
    .sort((a, b) => a.volume - b.volume)
    .flatMap(({ floor }) => (floor.length > 0 ? placesOn(floor, width) : []))
    .slice(0, MAX_DRAINS)
    .map((start) => {
      const exit = vec3.at(positions, nearestVertex(positions, start, isOuter));
      const length = vec3.distance(start, exit);
      const steep = vec3.dot(vec3.subtract(start, exit), up) > STEEP * length;
      return [start, steep ? vec3.subtract(start, vec3.scale(up, length / STEEP)) : exit];
    });
}
