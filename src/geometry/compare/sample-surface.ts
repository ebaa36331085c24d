import { gather, sequence } from '../maths/arrays.ts';
import { seededRandom } from '../maths/random.ts';
import type { TriangleMesh } from '../meshes/mesh.ts';
import { surfaceArea, triangleArea } from '../meshes/normals.ts';

/** Points spread evenly by area over the triangles, in the triangles' order. */
export function sampleTriangles(mesh: TriangleMesh, count: number, seed = 1): Float32Array<ArrayBuffer> {
  const { positions, indices } = mesh;
  const [samples, total, random] = [new Float32Array(3 * count), surfaceArea(mesh), seededRandom(seed)];
  let [taken, covered] = [0, 0];
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = [indices[i], indices[i + 1], indices[i + 2]];
    covered += triangleArea(positions, a, b, c);
    for (; taken < count && ((taken + 0.5) / count) * total < covered; taken++) {
      const [radius, turn] = [Math.sqrt(random()), random()];
      for (let axis = 0; axis < 3; axis++) {
        const onEdge = (1 - turn) * positions[3 * b + axis] + turn * positions[3 * c + axis];
        samples[3 * taken + axis] = (1 - radius) * positions[3 * a + axis] + radius * onEdge;
      }
    }
  }
  return samples.slice(0, 3 * taken);
}

/** At most `count` points of a mesh or of a cloud, which has no indices. They are the same every time. */
export function sampleSurface(surface: TriangleMesh, count: number): Float32Array<ArrayBuffer> {
  if (surface.indices.length > 0) return sampleTriangles(surface, count);
  const [total, random] = [surface.positions.length / 3, seededRandom(1)];
  if (total <= count) return surface.positions.slice();
  // A fixed stride could fall in step with the rows of a scan.
  const chosen = sequence(count).map((i) => ((i + random()) * total) / count);
  return gather(surface.positions, 3, chosen);
}
