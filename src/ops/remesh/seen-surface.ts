import { gather, sequence } from '../../geometry/maths/arrays.ts';
import { findRoot } from '../../geometry/maths/union-find.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { surfaceArea } from '../../geometry/meshes/normals.ts';
import { findRims } from './rims.ts';
import { spanLoop } from './span-loop.ts';

/** Of the largest piece's triangles. What floaters leave is smaller. */
const LEAST_PIECE = 0.02;
/** In edges. A hole with a longer rim stays open. */
const LONGEST_RIM = 96;

export interface SeenSurfaceTask {
  readonly mesh: TriangleMesh;
  /** By vertex. */
  readonly isSeen: Uint32Array;
}

/** Of a polygon, and as long as twice its area. */
function normalOf(positions: Float32Array, corners: ArrayLike<number>): vec3.Vec3 {
  const [first, ...others] = Array.from(corners, (vertex) => vec3.at(positions, vertex));
  const spokes = others.map((point) => vec3.subtract(point, first));
  return spokes.slice(1).reduce((sum, spoke, i) => vec3.add(sum, vec3.cross(spokes[i], spoke)), [0, 0, 0]);
}

function withoutSmallHoles(mesh: TriangleMesh): TriangleMesh {
  const { positions, indices } = mesh;
  const rims = findRims(mesh).filter(({ vertices }) => vertices.length <= LONGEST_RIM);
  const beside = new Map<string, vec3.Vec3>();
  const isOnRim = new Uint8Array(positions.length / 3);
  for (const { vertices } of rims) for (const vertex of vertices) isOnRim[vertex] = 1;
  indices.forEach((from, i) => {
    const face = i - (i % 3);
    const to = indices[face + ((i + 1) % 3)];
    if (isOnRim[from] && isOnRim[to])
      beside.set(`${from} ${to}`, normalOf(positions, indices.subarray(face, face + 3)));
  });
  const added = rims.flatMap(({ vertices }) => {
    // A cap runs along its rim against the faces beside it.
    const loop = beside.has(`${vertices[0]} ${vertices[1]}`) ? vertices.toReversed() : vertices;
    const around = loop.reduce<vec3.Vec3>(
      (sum, vertex, i) => vec3.add(sum, beside.get(`${vertex} ${loop.at(i - 1)}`) ?? [0, 0, 0]),
      [0, 0, 0],
    );
    // The outline of an island is a rim too. Its cap would face the other way.
    return vec3.dot(normalOf(positions, loop), around) > 0 ? spanLoop(positions, loop) : [];
  });
  const all = new Uint32Array(indices.length + added.length);
  all.set(indices);
  all.set(added, indices.length);
  return { positions, indices: all };
}

/** The triangles whose corners were all seen, without small loose pieces and small holes. */
export function seenSurface({ mesh, isSeen }: SeenSurfaceTask): { mesh: TriangleMesh; area: number } {
  const { positions, indices } = mesh;
  const [parents, sizes] = [sequence(isSeen.length), new Uint32Array(isSeen.length)];
  const seen = sequence(indices.length / 3).filter(
    (face) => isSeen[indices[3 * face]] && isSeen[indices[3 * face + 1]] && isSeen[indices[3 * face + 2]],
  );
  const pieceOf = (face: number, corner = 0): number => findRoot(parents, indices[3 * face + corner]);
  for (const face of seen) for (let corner = 1; corner < 3; corner++) parents[pieceOf(face, corner)] = pieceOf(face);
  let largest = 0;
  for (const face of seen) largest = Math.max(largest, ++sizes[pieceOf(face)]);
  const kept = seen.filter((face) => sizes[pieceOf(face)] >= LEAST_PIECE * largest);

  const [newFromOld, oldFromNew] = [new Int32Array(isSeen.length).fill(-1), [] as number[]];
  const corners = gather(indices, 3, kept).map((old) =>
    newFromOld[old] < 0 ? (newFromOld[old] = oldFromNew.push(old) - 1) : newFromOld[old],
  );
  const surface = { positions: gather(positions, 3, new Uint32Array(oldFromNew)), indices: corners };
  const closed = withoutSmallHoles(surface);
  return { mesh: closed, area: surfaceArea(closed) };
}
