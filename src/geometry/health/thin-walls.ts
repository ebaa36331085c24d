/** A ray goes inwards from the middle of each face. The GPU finds the face that it meets, and that is judged here. */
import * as vec3 from '../maths/vec3.ts';
import type { Vec3 } from '../maths/vec3.ts';
import type { TriangleMesh } from '../meshes/mesh.ts';
import { inSpans } from '../work/in-spans.ts';
import { cornersOf, facesIntersect } from './crossing.ts';
import { fromLongestEdge, lengthSquared, roundingOf, setUnitNormal, type FaceMeasures } from './faces.ts';
import { KIND, MAX_MARKS, type ThinWalls, type WallPiece } from './findings.ts';

/** Large faces are cut into pieces of at most this share of the whole area, each with a ray of its own. */
const PIECE_SHARE = 1 / 50_000;
/** The far side of a wall is within 45 degrees of parallel. Anything steeper makes a corner. */
export const PARALLEL = Math.SQRT1_2;

/** Halves each large face along its longest edge until the pieces are small enough, and sets its `KIND.cutUp`. */
export async function cutLargeFaces(
  mesh: TriangleMesh,
  { areas, area: wholeArea, kinds }: FaceMeasures,
  signal?: AbortSignal,
): Promise<WallPiece[]> {
  const largest = PIECE_SHARE * wholeArea;
  const pieces: WallPiece[] = [];
  const cut = (face: number, corners: Vec3[], area: number): void => {
    if (area <= largest) return void pieces.push({ face, corners, area });
    const [from, to, apex] = fromLongestEdge(corners[0], corners[1], corners[2], lengthSquared);
    const middle = vec3.scale(vec3.add(from, to), 0.5);
    cut(face, [from, middle, apex], area / 2);
    cut(face, [middle, to, apex], area / 2);
  };
  await inSpans(areas.length, signal, (first, end) => {
    for (let face = first; face < end; face++) {
      if (areas[face] <= largest) continue;
      kinds[face] |= KIND.cutUp;
      cut(face, cornersOf(mesh, face), areas[face]);
    }
  });
  return pieces;
}

/** As the `WallProbe`s of `shaders/health/rays.wesl`. */
export function packProbes(
  { positions, indices }: TriangleMesh,
  pieces: readonly WallPiece[],
): Float32Array<ArrayBuffer> {
  const probes = new Float32Array(4 * pieces.length);
  const words = new Uint32Array(probes.buffer);
  pieces.forEach(({ face, corners }, i) => {
    for (let axis = 0; axis < 3; axis++) {
      const middle = (corners[0][axis] + corners[1][axis] + corners[2][axis]) / 3;
      probes[4 * i + axis] = middle - positions[3 * indices[3 * face] + axis];
    }
    words[4 * i + 3] = face;
  });
  return probes;
}

export interface WallSearch {
  readonly pieces: readonly WallPiece[];
  /** For each face and then each piece, the first face that its ray met plus one, or zero. */
  readonly farSides: Uint32Array;
  /** 1 for each face that crosses another. */
  readonly isIntersecting: Uint8Array;
  readonly thickness: number;
}

/** Flipped faces count as put right. */
export async function judgeWalls(
  mesh: TriangleMesh,
  { areas, kinds }: FaceMeasures,
  { pieces, farSides, isIntersecting, thickness }: WallSearch,
  signal?: AbortSignal,
): Promise<ThinWalls> {
  const { positions, indices } = mesh;
  const [near, far, corners] = [new Float64Array(3), new Float64Array(3), new Float64Array(9)];
  const isThin = new Uint8Array(areas.length);
  // Only the pages that are written take memory.
  const marks = new Float32Array(9 * Math.min(farSides.length, MAX_MARKS));
  const depths = new Float32Array(farSides.length);
  let [faces, area, thinnest, marked] = [0, 0, Infinity, 0];

  /** From the middle of `corners` to the other face, or Infinity if the two make no thin wall. */
  const wallBetween = (face: number, other: number): number => {
    setUnitNormal(near, mesh, face);
    setUnitNormal(far, mesh, other);
    let cosine = 0;
    let gap = 0;
    for (let axis = 0; axis < 3; axis++) {
      const middle = (corners[axis] + corners[3 + axis] + corners[6 + axis]) / 3;
      cosine += near[axis] * far[axis];
      gap += (middle - positions[3 * indices[3 * other] + axis]) * far[axis];
    }
    const depth = (kinds[face] & KIND.flipped ? -gap : gap) / cosine;
    const comesOut = ((kinds[face] ^ kinds[other]) & KIND.flipped ? cosine : -cosine) > PARALLEL;
    // A wall of just the thickness passes, however it was rounded.
    const slack = roundingOf(mesh, face);
    if (!(comesOut && depth >= slack && depth <= thickness - slack)) return Infinity;
    // Two faces that cross are no wall, and are reported as what they are.
    return isIntersecting[face] && isIntersecting[other] && facesIntersect(mesh, face, other) ? Infinity : depth;
  };

  const judge = (first: number, end: number): void => {
    for (let probe = first; probe < end; probe++) {
      if (farSides[probe] === 0) continue;
      const piece = probe < areas.length ? undefined : pieces[probe - areas.length];
      const face = piece ? piece.face : probe;
      for (let corner = 0; corner < 3; corner++) {
        const at = 3 * indices[3 * face + corner];
        for (let axis = 0; axis < 3; axis++)
          corners[3 * corner + axis] = piece ? piece.corners[corner][axis] : positions[at + axis];
      }
      const depth = wallBetween(face, farSides[probe] - 1);
      if (depth === Infinity) continue;
      depths[probe] = depth;
      faces += 1 - isThin[face];
      isThin[face] = 1;
      area += piece ? piece.area : areas[face];
      thinnest = Math.min(thinnest, depth);
      if (marked < MAX_MARKS) marks.set(corners, 9 * marked++);
    }
  };
  await inSpans(farSides.length, signal, judge, 4096);
  return {
    pieces,
    depths,
    faces,
    area,
    thinnest: faces > 0 ? thinnest : undefined,
    triangles: marks.slice(0, 9 * marked),
  };
}
