import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { surfaceArea, triangleArea } from '../../geometry/meshes/normals.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { TriangleTree } from '../remesh/triangle-tree.ts';
import { fromLongestEdge, lengthSquared } from '../../geometry/health/faces.ts';

export interface DeviationTask {
  readonly result: TriangleMesh;
  readonly source: TriangleMesh;
  /** Added to a position of the result, it gives that position among the source's. */
  readonly offset: Vec3;
}

/** Distances from a result's surface to its source's. */
export interface DeviationFigures {
  /** By area. */
  readonly mean: number;
  readonly max: number;
  /** The distance at the hot end of the ramp. */
  readonly scale: number;
}

export interface DeviationMap extends DeviationFigures {
  /** The result's surface, with its long edges divided. */
  readonly mesh: TriangleMesh;
  /** One for each vertex. */
  readonly distances: Float32Array<ArrayBuffer>;
}

/** No edge stays longer than the side of a square with this share of the area. */
const CELL_SHARE = 1 / 20_000;
/** Only a mesh of needles gets this far. */
const MAX_ADDED_VERTICES = 1_000_000;

function areasOf({ positions, indices }: TriangleMesh): Float64Array {
  const areaOf = (i: number): number => triangleArea(positions, indices[i], indices[i + 1], indices[i + 2]);
  return new Float64Array(indices.length / 3).map((_, face) => areaOf(3 * face));
}

/** A simplified mesh departs from its source between its vertices. Both faces of an edge halve it, so no crack opens. */
function divide({ positions, indices }: TriangleMesh, longestEdge: number): TriangleMesh {
  const vertexCount = positions.length / 3;
  const added: Vec3[] = [];
  const middles = new Map<string, number>();
  const at = (vertex: number): Vec3 =>
    vertex < vertexCount ? vec3.at(positions, vertex) : added[vertex - vertexCount];
  const spanSquared = (from: number, to: number): number => lengthSquared(at(from), at(to));
  const divided: number[] = [];
  const add = (a: number, b: number, c: number): void => {
    const [from, to, apex] = fromLongestEdge(a, b, c, spanSquared);
    if (spanSquared(from, to) <= longestEdge ** 2 || added.length >= MAX_ADDED_VERTICES)
      return void divided.push(a, b, c);
    const key = `${Math.min(from, to)} ${Math.max(from, to)}`;
    if (!middles.has(key)) middles.set(key, vertexCount - 1 + added.push(vec3.scale(vec3.add(at(from), at(to)), 0.5)));
    add(from, middles.get(key)!, apex);
    add(middles.get(key)!, to, apex);
  };
  for (let i = 0; i < indices.length; i += 3) add(indices[i], indices[i + 1], indices[i + 2]);
  const all = new Float32Array(positions.length + 3 * added.length);
  all.set(positions);
  added.forEach((point, i) => all.set(point, positions.length + 3 * i));
  return { positions: all, indices: Uint32Array.from(divided) };
}

/** The next of 1, 2, 4, 6, 8 times a power of ten, all of which halve into round numbers. */
function roundUp(value: number): number {
  const decade = 10 ** Math.floor(Math.log10(value));
  return Number((decade * ([1, 2, 4, 6, 8].find((step) => step * decade >= value) ?? 10)).toPrecision(1));
}

export function mapDeviation(
  { result, source, offset: [dx, dy, dz] }: DeviationTask,
  onProgress: (share: number) => void = () => undefined,
): DeviationMap {
  const area = surfaceArea(result);
  if (!(area > 0)) throw new Error('it has no surface to compare.');
  const mesh = divide(result, Math.sqrt(CELL_SHARE * area));
  const { positions, indices } = mesh;
  const tree = new TriangleTree(source);
  const distances = new Float32Array(positions.length / 3).map((_, vertex) => {
    if (vertex % 4096 === 0) onProgress(0.2 + (0.8 * 3 * vertex) / positions.length);
    return tree.distance(positions[3 * vertex] + dx, positions[3 * vertex + 1] + dy, positions[3 * vertex + 2] + dz);
  });

  const areas = areasOf(mesh);
  let [mean, max] = [0, 0];
  indices.forEach((vertex, corner) => {
    mean += (distances[vertex] * areas[Math.floor(corner / 3)]) / (3 * area);
    max = Math.max(max, distances[vertex]);
  });
  // A closed hole is far from the source, and would leave all else one colour. Rounding must not show as a fault either.
  const typical = distances.toSorted()[Math.floor(0.9 * distances.length)];
  const scale = roundUp(Math.max(Math.min(max, 4 * typical), max / 50, 1e-5 * Math.sqrt(area)));
  return { mesh, distances, mean, max, scale };
}
