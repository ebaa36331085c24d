import { expect } from 'vitest';
import * as bounds from '../../geometry/maths/bounds.ts';
import type { Ray } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { elementCount, type Primitive } from '../../geometry/meshes/mesh.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { testBuffer } from '../gpu/test-gpu.ts';
import type { GeometryBuffers } from '../raster/geometry-buffers.ts';
import { CORNER_COUNTS, faultOf, worldElements, type WorldElement } from './brute-force.ts';
import type { BvhInstance, Hit, RayOptions, SceneBvh } from './scene-bvh.ts';

type Random = () => number;

export interface TestInstance extends BvhInstance {
  readonly shape: Primitive;
}

/** Within `radius` of zero along each axis. */
export function randomVector(random: Random, radius = 1): vec3.Vec3 {
  return vec3.scale([random() - 0.5, random() - 0.5, random() - 0.5], 2 * radius);
}

/** Elements that share no corners, with their vertices stored backwards so that the indices matter. */
export function shapeOf(kind: Primitive['kind'], corners: readonly vec3.Vec3[]): Primitive {
  const positions = Float32Array.from((kind === 'points' ? corners : corners.toReversed()).flat());
  const indices = Uint32Array.from(kind === 'points' ? [] : corners, (_, i) => corners.length - 1 - i);
  return { kind, positions, indices, material: 0, bounds: bounds.ofPositions(positions) };
}

/** The corners of elements about `size` across, scattered through a cube of side 2. */
export function scatter(random: Random, kind: Primitive['kind'], count: number, size = 0.2): vec3.Vec3[] {
  return Array.from({ length: count }, () => randomVector(random)).flatMap((center) =>
    Array.from({ length: CORNER_COUNTS[kind] }, () => vec3.add(center, randomVector(random, size))),
  );
}

/** Turned, unevenly scaled, and mirrored half of the time. */
export function randomTransform(random: Random, radius = 3): mat4.Mat4 {
  const [[x, y, z], w] = [randomVector(random), random()];
  const norm = Math.hypot(x, y, z, w);
  const size: vec3.Vec3 = [(random() < 0.5 ? -1 : 1) * (0.5 + random()), 0.3 + random(), 1 + random()];
  return mat4.compose(randomVector(random, radius), [x / norm, y / norm, z / norm, w / norm], size);
}

export function instanceOf(gpu: Gpu, shape: Primitive, worldFromGeometry = mat4.IDENTITY, object = 0): TestInstance {
  const geometry: GeometryBuffers = {
    kind: shape.kind,
    positions: testBuffer(gpu, shape.positions),
    indices: testBuffer(gpu, shape.indices),
    vertexCount: shape.positions.length / 3,
    elementCount: elementCount(shape),
    bounds: shape.bounds,
  };
  return { shape, geometry, worldFromGeometry, object };
}

/** Rays from about `distance` away. Three in four aim at the middle of some element, and the rest anywhere. */
function raysAt(random: Random, elements: readonly WorldElement[], count: number, distance = 4): Ray[] {
  return Array.from({ length: count }, (_, i) => {
    const { corners } = elements[Math.floor(random() * elements.length)];
    const middle = vec3.scale(corners.reduce(vec3.add), 1 / corners.length);
    const away = vec3.scale(vec3.normalize(randomVector(random)), distance * (0.5 + random()));
    return { origin: vec3.add(middle, away), direction: i % 4 === 3 ? randomVector(random) : vec3.scale(away, -0.3) };
  });
}

/** Checks seeded rays against brute force, and that enough of them hit for this to mean something. */
export async function expectBruteForce(
  bvh: SceneBvh,
  instances: readonly TestInstance[],
  random: Random,
  { count = 100, distance = 4, ...options }: RayOptions & { count?: number; distance?: number } = {},
): Promise<Hit[]> {
  const elements = worldElements(instances);
  const rays = raysAt(random, elements, count, distance);
  const hits = await bvh.closestHits(rays, options);
  expect(rays.flatMap((ray, i) => faultOf(elements, ray, hits[i], options) ?? [])).toEqual([]);
  const found = hits.filter((hit) => hit !== undefined);
  expect(found.length).toBeGreaterThan(count / 4);
  expect(found.map((hit) => hit.object)).toEqual(found.map((hit) => instances[hit.instance].object));
  return found;
}
