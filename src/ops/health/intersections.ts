import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { roundingOf } from './faces.ts';
import type { Surface } from './rays.ts';

const heights = new Float64Array(3);

/** The part of a convex polygon, segment or point where `height` is not negative: Sutherland and Hodgman's step. */
function clip(polygon: readonly Vec3[], height: (point: Vec3) => number): Vec3[] {
  const kept: Vec3[] = [];
  polygon.forEach((from, i) => {
    const to = polygon[(i + 1) % polygon.length];
    const [start, end] = [height(from), height(to)];
    if (start >= 0) kept.push(from);
    if (start * end < 0) kept.push(vec3.between(from, to, start / (start - end)));
  });
  return kept;
}

/** Fills `heights` with those of a face's corners over another's plane. Returns whether the face reaches the plane. */
function reachesPlane({ mesh, normals: n }: Surface, face: number, other: number, slack: number): boolean {
  const { positions: p, indices } = mesh;
  const [at, base] = [3 * other, 3 * indices[3 * other]];
  let [above, below, shared] = [0, 0, 0];
  for (let i = 0; i < 3; i++) {
    const vertex = indices[3 * face + i];
    const v = 3 * vertex;
    const height =
      (p[v] - p[base]) * n[at] + (p[v + 1] - p[base + 1]) * n[at + 1] + (p[v + 2] - p[base + 2]) * n[at + 2];
    const isShared = vertex === indices[at] || vertex === indices[at + 1] || vertex === indices[at + 2];
    heights[i] = isShared || Math.abs(height) <= slack ? 0 : height;
    if (isShared) shared++;
    else if (heights[i] > 0) above++;
    else if (heights[i] < 0) below++;
  }
  // Most neighbours end here: they touch the plane only with what they share.
  return shared === 3 || (above + shared < 3 && below + shared < 3);
}

/** Whether a face reaches the inside of another: its section by the other's plane, cut down to within the edges. */
function reachesInside(surface: Surface, face: number, other: number, slack: number): boolean {
  if (!reachesPlane(surface, face, other, slack)) return false;
  const { positions, indices } = surface.mesh;
  const cornerOf = (of: number, i: number): Vec3 => vec3.at(positions, indices[3 * of + (i % 3)]);
  let section: Vec3[] = [];
  for (let i = 0; i < 3; i++) {
    const [start, end] = [heights[i], heights[(i + 1) % 3]];
    if (start === 0) section.push(cornerOf(face, i));
    if (start * end < 0) section.push(vec3.between(cornerOf(face, i), cornerOf(face, i + 1), start / (start - end)));
  }
  for (let i = 0; i < 3 && section.length > 0; i++) {
    const from = cornerOf(other, i);
    const inwards = vec3.cross(vec3.at(surface.normals, other), vec3.subtract(cornerOf(other, i + 1), from));
    const margin = slack * Math.sqrt(vec3.dot(inwards, inwards));
    section = clip(section, (point) => vec3.dot(vec3.subtract(point, from), inwards) - margin);
  }
  return section.length > 0;
}

/** Whether two faces cross, overlap in one plane, or touch anywhere but along the edges of both. */
export function facesIntersect(surface: Surface, a: number, b: number): boolean {
  if (surface.areas[a] === 0 || surface.areas[b] === 0) return false;
  const slack = Math.max(roundingOf(surface.mesh, a), roundingOf(surface.mesh, b));
  return reachesInside(surface, a, b, slack) || reachesInside(surface, b, a, slack);
}

/** 1 for each face that intersects another. */
export function findIntersecting(surface: Surface, onProgress: (share: number) => void): Uint8Array {
  const { mesh, tree, areas } = surface;
  const { positions, indices } = mesh;
  const faceBoxes = new Float32Array(2 * indices.length);
  for (let face = 0; face < areas.length; face++) {
    const slack = roundingOf(mesh, face);
    for (let axis = 0; axis < 3; axis++) {
      const at = (corner: number): number => positions[3 * indices[3 * face + corner] + axis];
      faceBoxes[6 * face + axis] = Math.min(at(0), at(1), at(2)) - slack;
      faceBoxes[6 * face + 3 + axis] = Math.max(at(0), at(1), at(2)) + slack;
    }
  }

  const found = new Uint8Array(areas.length);
  let face = 0;
  // A face's search ends with its first partner, so a pile of faces in one place does not cost every pair.
  const overlaps = (boxes: Float32Array, at: number): boolean => {
    if (found[face]) return false;
    for (let axis = 0; axis < 3; axis++) {
      if (boxes[at + axis] > faceBoxes[6 * face + 3 + axis] || boxes[at + 3 + axis] < faceBoxes[6 * face + axis])
        return false;
    }
    return true;
  };
  const test = (other: number): void => {
    // An earlier face that found no partner has been tried against this one.
    if (other === face || (other < face && !found[other]) || !overlaps(faceBoxes, 6 * other)) return;
    if (facesIntersect(surface, face, other)) found[face] = found[other] = 1;
  };
  for (; face < areas.length; face++) {
    if (face % 4096 === 0) onProgress(face / areas.length);
    if (areas[face] > 0) tree.search(overlaps, test);
  }
  return found;
}
