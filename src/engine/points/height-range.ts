import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import type { PlacedPiece } from '../raster/gpu-meshes.ts';
import type { MeshObject } from '../raster/mesh-view.ts';

const SAMPLES = 1000;
/** A bird or a false echo would leave all the ground one colour. */
const CLIPPED_SHARE = 0.005;

const sampled = new WeakMap<readonly PlacedPiece[], Vec3[]>();

function samplePoints(pieces: readonly PlacedPiece[]): Vec3[] {
  const clouds = pieces.filter(({ shape }) => shape.kind === 'points');
  const [total, random] = [clouds.reduce((sum, { geometry }) => sum + geometry.elementCount, 0), seededRandom(1)];
  return clouds.flatMap(({ shape, geometry: { elementCount }, modelFromPrimitive }) => {
    const length = Math.min(elementCount, Math.ceil((SAMPLES * elementCount) / total));
    return Array.from({ length }, (_, i) =>
      mat4.transformPoint(
        modelFromPrimitive,
        vec3.at(shape.positions, Math.floor(((i + random()) * elementCount) / length)),
      ),
    );
  });
}

/** Along the world's y, the lowest and the highest of an object's shown points, without strays. */
export function heightRange({ meshes: { shown }, worldFromModel: m }: MeshObject): [low: number, high: number] {
  if (!sampled.has(shown)) sampled.set(shown, samplePoints(shown));
  const heights = Float64Array.from(sampled.get(shown)!, ([x, y, z]) => m[1] * x + m[5] * y + m[9] * z + m[13]).sort();
  const clipped = Math.floor(CLIPPED_SHARE * heights.length);
  return [heights[clipped], heights[heights.length - 1 - clipped]];
}
