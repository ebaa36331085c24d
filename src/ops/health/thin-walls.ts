import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { fromLongestEdge, lengthSquared, roundingOf } from './faces.ts';
import { facesIntersect } from './intersections.ts';
import { MAX_MARKS } from './marks.ts';
import { castRay, type Surface } from './rays.ts';

export interface ThinWalls {
  /** How many faces are thin, in whole or in part. */
  readonly faces: number;
  readonly area: number;
  readonly thinnest: number | undefined;
  /** The thin pieces of the faces, nine numbers each. */
  readonly triangles: Float32Array<ArrayBuffer>;
}

/** Large faces are cut into pieces of at most this share of the whole area, each with a ray of its own. */
const PIECE_SHARE = 1 / 50_000;
/** The far side of a wall is within 45 degrees of parallel. Anything steeper makes a corner. */
const PARALLEL = Math.SQRT1_2;

/** Casts rays inwards, and finds where they come out again within `thickness`. Flipped faces count as put right. */
export function findThinWalls(
  surface: Surface,
  flipped: Uint8Array,
  thickness: number,
  wholeArea: number,
  onProgress: (share: number) => void,
): ThinWalls {
  const { mesh, normals, areas } = surface;
  const outwards = (face: number): Vec3 => vec3.scale(vec3.at(normals, face), flipped[face] ? -1 : 1);
  const largestPiece = PIECE_SHARE * wholeArea;
  const triangles: number[] = [];
  let [faces, area, thinnest] = [0, 0, Infinity];

  const wallAt = (face: number, point: Vec3): number => {
    const inwards = vec3.scale(outwards(face), -1);
    const slack = roundingOf(mesh, face);
    let [nearest, depth] = [-1, Infinity];
    // A wall of just the thickness passes, however it was rounded.
    castRay(surface, point, inwards, [slack, thickness - slack], (other, t) => {
      if (other === face) return undefined;
      nearest = other;
      return (depth = t);
    });
    const comesOut = nearest >= 0 && vec3.dot(outwards(nearest), inwards) > PARALLEL;
    // Two faces that cross are no wall, and are reported as what they are.
    return comesOut && !facesIntersect(surface, face, nearest) ? depth : Infinity;
  };

  const examine = (face: number, a: Vec3, b: Vec3, c: Vec3, pieceArea: number): void => {
    if (pieceArea > largestPiece) {
      const [from, to, apex] = fromLongestEdge(a, b, c, lengthSquared);
      const middle = vec3.scale(vec3.add(from, to), 0.5);
      examine(face, from, middle, apex, pieceArea / 2);
      examine(face, middle, to, apex, pieceArea / 2);
      return;
    }
    const depth = wallAt(face, vec3.scale(vec3.add(a, vec3.add(b, c)), 1 / 3));
    if (depth === Infinity) return;
    area += pieceArea;
    thinnest = Math.min(thinnest, depth);
    if (triangles.length < 9 * MAX_MARKS) triangles.push(...a, ...b, ...c);
  };

  for (let face = 0; face < areas.length; face++) {
    if (face % 4096 === 0) onProgress(face / areas.length);
    if (areas[face] === 0) continue;
    const corner = (i: number): Vec3 => vec3.at(mesh.positions, mesh.indices[3 * face + i]);
    const before = area;
    examine(face, corner(0), corner(1), corner(2), areas[face]);
    if (area > before) faces++;
  }
  return { faces, area, thinnest: faces > 0 ? thinnest : undefined, triangles: Float32Array.from(triangles) };
}
