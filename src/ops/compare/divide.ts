/** Prepares a mesh to be measured at its vertices. */
import { Growable } from '../../formats/bytes/growable.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { surfaceArea, triangleArea } from '../../geometry/meshes/normals.ts';

export interface DividedMesh extends TriangleMesh {
  /** The area that each vertex stands for. */
  readonly weights: Float32Array<ArrayBuffer>;
}

/** No edge stays longer than the side of a square with this share of the area. */
const CELL_SHARE = 1 / 20_000;
/** Only a mesh of needles gets this far. */
const MAX_ADDED_VERTICES = 1_000_000;

function vertexAreas({ positions, indices }: TriangleMesh): Float32Array<ArrayBuffer> {
  const areas = new Float32Array(positions.length / 3);
  for (let i = 0; i < indices.length; i += 3) {
    const third = triangleArea(positions, indices[i], indices[i + 1], indices[i + 2]) / 3;
    for (let corner = i; corner < i + 3; corner++) areas[indices[corner]] += third;
  }
  return areas;
}

/** A coarse mesh departs from a reference between its vertices. Both faces of a long edge halve it, so no crack opens. */
export function divideLongEdges(mesh: TriangleMesh): DividedMesh {
  const longestSquared = CELL_SHARE * surfaceArea(mesh);
  if (!(longestSquared > 0)) throw new Error('it has no surface to compare.');
  const [vertices, corners] = [new Growable(Float32Array), new Growable(Uint32Array)];
  vertices.append(mesh.positions);
  let points = vertices.values;
  const middles = new Map<string, number>();
  const spanSquared = (a: number, b: number): number =>
    (points[3 * a] - points[3 * b]) ** 2 +
    (points[3 * a + 1] - points[3 * b + 1]) ** 2 +
    (points[3 * a + 2] - points[3 * b + 2]) ** 2;
  const middleOf = (a: number, b: number): number => {
    const key = `${Math.min(a, b)} ${Math.max(a, b)}`;
    if (!middles.has(key)) {
      middles.set(key, vertices.length / 3);
      vertices.append([0, 1, 2].map((axis) => (points[3 * a + axis] + points[3 * b + axis]) / 2));
      points = vertices.values;
    }
    return middles.get(key)!;
  };
  const add = (a: number, b: number, c: number): void => {
    const [ab, bc, ca] = [spanSquared(a, b), spanSquared(b, c), spanSquared(c, a)];
    if (Math.max(ab, bc, ca) <= longestSquared || middles.size >= MAX_ADDED_VERTICES) return corners.append([a, b, c]);
    if (ab < bc || ab < ca) return add(b, c, a);
    const middle = middleOf(a, b);
    add(a, middle, c);
    add(middle, b, c);
  };
  for (let i = 0; i < mesh.indices.length; i += 3) add(mesh.indices[i], mesh.indices[i + 1], mesh.indices[i + 2]);
  const divided = { positions: points.slice(), indices: corners.values.slice() };
  return { ...divided, weights: vertexAreas(divided) };
}
