import { DEFAULT_MATERIAL } from '../../geometry/looks/material.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import { IDENTITY } from '../../geometry/maths/mat4.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { splitBodies } from '../../geometry/meshes/bodies.ts';
import { mergeTriangles } from '../../geometry/meshes/merge-triangles.ts';
import type { Primitive, TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { EMPTY_MODEL, type Model } from '../../geometry/models/model.ts';
import { meshOf, type Triangle } from '../remesh/test-shapes.ts';

export const trianglesOf = ({ positions, indices }: TriangleMesh): Triangle[] =>
  Array.from({ length: indices.length / 3 }, (_, face) =>
    vec3.at(indices, face).map((each) => vec3.at(positions, each)),
  );

export const bodiesOf = (model: Model): TriangleMesh[] =>
  splitBodies(model).map((body) => mergeTriangles(body.model).mesh);

export function modelOf(triangles: readonly Triangle[], more: Partial<Primitive> = {}): Model {
  const mesh = meshOf(triangles);
  return {
    ...EMPTY_MODEL,
    materials: [DEFAULT_MATERIAL],
    primitives: [{ ...mesh, kind: 'triangles', material: 0, bounds: bounds.ofPositions(mesh.positions), ...more }],
    placements: [{ primitive: 0, part: 0, modelFromPrimitive: IDENTITY }],
  };
}

/** How many of the first triangles are among the second, with the same corners in the same cyclic order. */
export function countKept(before: readonly Triangle[], after: readonly Triangle[]): number {
  const keyOf = (triangle: Triangle): string =>
    [0, 1, 2].map((i) => String([0, 1, 2].map((j) => triangle[(i + j) % 3]))).sort()[0];
  const found = new Set(after.map(keyOf));
  return before.filter((triangle) => found.has(keyOf(triangle))).length;
}

/** With holes, a crack, flipped and doubled faces, fins, T-junctions, slivers, and a vertex that is pushed through its neighbours. */
export function damaged(triangles: readonly Triangle[], seed: number): Triangle[] {
  const random = seededRandom(seed);
  const size = bounds.longestSide(bounds.ofPositions(triangles.flat(2)));
  const any = (): Triangle => triangles[Math.floor(random() * triangles.length)];
  const step = (length: number): Vec3 => vec3.scale([random() - 0.5, random() - 0.5, random() - 0.5], length);
  const patch = (share: number): ((triangle: Triangle) => boolean) => {
    const [[middle], radius] = [any(), share * size * (0.3 + random())];
    return (triangle) => triangle.every((point) => vec3.distance(point, middle) < radius);
  };
  const [holes, isFlipped, isLoose, shift] = [
    [0, 1, 2].map(() => patch(0.08)),
    patch(0.15),
    patch(0.2),
    step(1e-5 * size),
  ];
  const [pushed, next] = any();
  const push = vec3.add(vec3.scale(vec3.subtract(next, pushed), 2.3), step(vec3.distance(next, pushed)));
  const rate = Math.min(0.01, 5 / triangles.length);
  return triangles.flatMap((given): Triangle[] => {
    if (holes.some((isIn) => isIn(given)) || random() < rate) return [];
    const moved = given.map((point) => (String(point) === String(pushed) ? vec3.add(point, push) : point));
    const [a, b, c] = isLoose(given) ? moved.map((point) => vec3.add(point, shift)) : moved;
    const middle = vec3.between(a, b, 0.4);
    const faults: Triangle[][] = [
      [[a, c, b]],
      [
        [a, b, c],
        [a, b, c],
      ],
      [
        [a, b, c],
        [a, c, b],
      ],
      [
        [a, b, c],
        [a, b, vec3.add(middle, step(vec3.distance(a, b)))],
      ],
      [
        [a, middle, c],
        [middle, b, c],
      ],
      [
        [a, middle, c],
        [middle, b, c],
        [a, b, middle],
      ],
      [
        [a, b, c],
        [a, a, b],
      ],
    ];
    return faults[Math.floor(random() / rate)] ?? [isFlipped(given) ? [a, c, b] : [a, b, c]];
  });
}
