import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { lengthAt, setAreaNormal } from '../../geometry/meshes/normals.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';

/** Two triangles at a vertex are folded over if the cosine between their normals is less. */
const FOLD = -0.7;
/** The pull towards the neighbours, beside a weight of 1 for the planes that hold a vertex in place. */
const PULL = 0.02;
const ROUNDS = 6;

/** The vertices whose triangles' unit normals cancel out as much as a fold's must. It spares the others a closer look. */
function suspects(mesh: TriangleMesh): Uint8Array {
  const { positions: p, indices } = mesh;
  const [sums, normal] = [new Float32Array((4 * p.length) / 3), new Float64Array(3)];
  for (let i = 0; i < indices.length; i += 3) {
    setAreaNormal(normal, mesh, i);
    const scale = 1 / (lengthAt(normal, 0) || 1);
    for (let corner = i; corner < i + 3; corner++) {
      const at = 4 * indices[corner];
      for (let axis = 0; axis < 3; axis++) sums[at + axis] += scale * normal[axis];
      sums[at + 3]++;
    }
  }
  const lost = 2 - Math.sqrt(2 + 2 * FOLD);
  const marks = new Uint8Array(p.length / 3);
  for (let at = 0; at < sums.length; at += 4)
    if (sums[at] ** 2 + sums[at + 1] ** 2 + sums[at + 2] ** 2 < (sums[at + 3] - lost) ** 2) marks[at / 4] = 1;
  return marks;
}

/** For each marked vertex, the other two corners of each of its triangles, in order. */
function fansOf(indices: Uint32Array, marks: Uint8Array): [number, [number, number][]][] {
  const fans = new Map<number, [number, number][]>();
  for (let i = 0; i < indices.length; i++) {
    if (!marks[indices[i]]) continue;
    const first = i - (i % 3);
    const far: [number, number] = [indices[first + ((i + 1) % 3)], indices[first + ((i + 2) % 3)]];
    if (!fans.get(indices[i])?.push(far)) fans.set(indices[i], [far]);
  }
  return [...fans];
}

/** Half of the step to the mean of the neighbours, less what would take the vertex out of its triangles' planes. */
function slide(toMean: Vec3, areaNormals: readonly Vec3[]): Vec3 {
  const area = areaNormals.reduce((sum, normal) => sum + vec3.length(normal), 0);
  const quadric = (
    [
      [PULL, 0, 0],
      [0, PULL, 0],
      [0, 0, PULL],
    ] as Vec3[]
  ).map((row, axis) =>
    areaNormals.reduce((sum, normal) => vec3.add(sum, vec3.scale(vec3.normalize(normal), normal[axis] / area)), row),
  );
  const adjugate = quadric.map((_, i) => vec3.cross(quadric[(i + 1) % 3], quadric[(i + 2) % 3]));
  const along = (axis: number): number =>
    ((PULL / 2) * vec3.dot(adjugate[axis], toMean)) / vec3.dot(quadric[0], adjugate[0]);
  return [along(0), along(1), along(2)];
}

/**
 * A vertex that leaves its cell for a crease can pass a neighbour, which folds triangles through one another. This
 * slides the vertices of each fold apart, within the surface and along its creases.
 */
export function unfold(mesh: TriangleMesh): TriangleMesh {
  const { indices } = mesh;
  const positions = mesh.positions.slice();
  const offset = (from: number, to: number): Vec3 => vec3.subtract(vec3.at(positions, to), vec3.at(positions, from));
  const normalsAt = (vertex: number, fan: readonly [number, number][]): Vec3[] =>
    fan.map(([b, c]) => vec3.cross(offset(vertex, b), offset(vertex, c)));
  const isFolded = ([vertex, fan]: [number, [number, number][]]): boolean =>
    normalsAt(vertex, fan)
      .map(vec3.normalize)
      .some((a, _, all) => all.some((b) => vec3.dot(a, b) < FOLD));

  const folded = fansOf(indices, suspects(mesh)).filter(isFolded);
  if (folded.length === 0) return mesh;
  const movable = new Uint8Array(positions.length / 3);
  for (const [vertex, fan] of folded) for (const member of [vertex, ...fan.flat()]) movable[member] = 1;
  const fans = fansOf(indices, movable);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [vertex, fan] of fans.filter(isFolded)) {
      const toMean = vec3.scale(fan.map(([other]) => offset(vertex, other)).reduce(vec3.add), 1 / fan.length);
      const step = slide(toMean, normalsAt(vertex, fan));
      if (step.every(Number.isFinite)) positions.set(vec3.add(vec3.at(positions, vertex), step), 3 * vertex);
    }
  }
  return { positions, indices };
}
