/** Cuts a large mesh by planes, so that its charts can be grown side by side. Each cut becomes a seam. */
import { gather, sequence, upperMedian } from '../../geometry/maths/arrays.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';

/** They do not depend on the number of cores, so that every machine makes the same atlas. */
const LEAST_TRIANGLES = 100_000;
const MOST_REGIONS = 16;
const SAMPLES = 1024;

export const regionCount = (triangles: number): number =>
  Math.min(MOST_REGIONS, 2 ** Math.max(0, Math.floor(Math.log2(triangles / LEAST_TRIANGLES))));

/** Across the axis along which the triangles spread most. Either half may be empty. */
function halves({ positions, indices }: TriangleMesh, triangles: Uint32Array): Uint32Array[] {
  const middleOf = (triangle: number, axis: number): number =>
    positions[3 * indices[3 * triangle] + axis] +
    positions[3 * indices[3 * triangle + 1] + axis] +
    positions[3 * indices[3 * triangle + 2] + axis];
  const sample = sequence(SAMPLES).map((i) => triangles[Math.floor((i * triangles.length) / SAMPLES)]);
  const middles = [0, 1, 2].map((axis) => Array.from(sample, (triangle) => middleOf(triangle, axis)));
  const spreads = middles.map((along) => Math.max(...along) - Math.min(...along));
  const axis = spreads.indexOf(Math.max(...spreads));
  const [plane, sorted] = [upperMedian(middles[axis]), new Uint32Array(triangles.length)];
  let [low, high] = [0, triangles.length];
  for (let i = 0; i < triangles.length; i++)
    sorted[middleOf(triangles[i], axis) < plane ? low++ : --high] = triangles[i];
  return [sorted.subarray(0, low), sorted.subarray(low).reverse()];
}

/** The triangles of each region. `count` is a power of two. */
export function regionsOf(mesh: TriangleMesh, count: number): Uint32Array[] {
  let regions: Uint32Array[] = [sequence(mesh.indices.length / 3)];
  for (let made = 1; made < count; made *= 2)
    regions = regions.flatMap((triangles) => halves(mesh, triangles)).filter(({ length }) => length > 0);
  return regions;
}

/** Some triangles as a mesh of their own, with the normals of its vertices. */
export function regionMesh(
  { positions, indices: all }: TriangleMesh,
  normals: Float32Array<ArrayBuffer>,
  triangles: Uint32Array,
): { mesh: TriangleMesh; smooth: Float32Array<ArrayBuffer> } {
  const indices = gather(all, 3, triangles);
  const [placeOfVertex, vertices] = [new Uint32Array(positions.length / 3), new Uint32Array(indices.length)];
  let count = 0;
  for (let corner = 0; corner < indices.length; corner++) {
    const vertex = indices[corner];
    if (placeOfVertex[vertex] === 0) vertices[(placeOfVertex[vertex] = ++count) - 1] = vertex;
    indices[corner] = placeOfVertex[vertex] - 1;
  }
  const used = vertices.subarray(0, count);
  return { mesh: { positions: gather(positions, 3, used), indices }, smooth: gather(normals, 3, used) };
}
