import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { surfaceArea, triangleArea } from '../../geometry/meshes/normals.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import { TriangleTree } from './triangle-tree.ts';

/** The twin of `engine/remesh/deviation.ts`, in double precision: how far the result's surface is from the source's, in their units. */
export interface Deviation {
  readonly maxError: number;
  readonly meanError: number;
}

const AREA_SAMPLES = 50_000;
const VERTEX_SAMPLES = 200_000;

/** The mean is over points spread evenly by area. The maximum is over those and the vertices. */
export function measureDeviation({ positions, indices }: TriangleMesh, source: TriangleMesh): Deviation {
  const tree = new TriangleTree(source);
  const areaAt = (i: number): number => triangleArea(positions, indices[i], indices[i + 1], indices[i + 2]);
  const total = surfaceArea({ positions, indices });

  const random = seededRandom(1);
  let [maxError, sum, samples, covered] = [0, 0, 0, 0];
  for (let i = 0; i < indices.length; i += 3) {
    covered += areaAt(i);
    for (; ((samples + 0.5) / AREA_SAMPLES) * total < covered; samples++) {
      const [radius, turn] = [Math.sqrt(random()), random()];
      const along = (axis: number): number =>
        (1 - radius) * positions[3 * indices[i] + axis] +
        radius * ((1 - turn) * positions[3 * indices[i + 1] + axis] + turn * positions[3 * indices[i + 2] + axis]);
      const distance = tree.distance(along(0), along(1), along(2));
      sum += distance;
      maxError = Math.max(maxError, distance);
    }
  }
  const stride = 3 * Math.ceil(positions.length / 3 / VERTEX_SAMPLES);
  for (let i = 0; i < positions.length; i += stride)
    maxError = tree.distanceAbove(positions[i], positions[i + 1], positions[i + 2], maxError);
  return { maxError, meanError: sum / (samples || 1) };
}
