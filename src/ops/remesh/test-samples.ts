import * as bounds from '../../geometry/maths/bounds.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { surfaceArea, triangleArea } from '../../geometry/meshes/normals.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { turning } from './test-shapes.ts';

/** The centres of triangles, picked evenly by area. */
export function pointsByArea({ positions, indices }: TriangleMesh, count: number): Vec3[] {
  const areaAt = (i: number): number => triangleArea(positions, indices[i], indices[i + 1], indices[i + 2]);
  const total = surfaceArea({ positions, indices });
  const points: Vec3[] = [];
  for (let i = 0, covered = 0; i < indices.length; i += 3) {
    for (covered += areaAt(i); ((points.length + 0.5) / count) * total < covered;) {
      const corners = [0, 1, 2].map((corner) => vec3.at(positions, indices[i + corner]));
      points.push(vec3.scale(corners.reduce(vec3.add), 1 / 3));
    }
  }
  return points;
}

/** What depth buffers of `side` x `side` pixels see of a mesh, from both ends of six directions. */
export function visiblePoints({ positions, indices }: TriangleMesh, side: number): Vec3[] {
  return [1, 2, 3, 4, 5, 6].flatMap((seed) => {
    const axes = (
      [
        [1, 0, 0],
        [0, 1, 0],
        [0, 0, 1],
      ] as const
    ).map(turning(seed));
    const [xs, ys, zs] = axes.map(([x, y, z]) =>
      new Float64Array(positions.length / 3).map(
        (_, i) => x * positions[3 * i] + y * positions[3 * i + 1] + z * positions[3 * i + 2],
      ),
    );
    const inView = bounds
      .corners(bounds.ofPositions(positions))
      .flatMap((corner) => axes.map((axis) => vec3.dot(axis, corner)));
    const view = bounds.ofPositions(inView);
    const [[left, top], pixel] = [view.min, bounds.longestSide(view) / side];
    const depths = new Map<number, { near: number; far: number }>();
    for (let i = 0; i < indices.length; i += 3) {
      const [a, b, c] = [indices[i], indices[i + 1], indices[i + 2]];
      const area = (xs[b] - xs[a]) * (ys[c] - ys[a]) - (ys[b] - ys[a]) * (xs[c] - xs[a]);
      const [right, bottom] = [Math.max(xs[a], xs[b], xs[c]), Math.max(ys[a], ys[b], ys[c])];
      for (let row = Math.ceil((Math.min(ys[a], ys[b], ys[c]) - top) / pixel); top + row * pixel <= bottom; row++) {
        for (
          let column = Math.ceil((Math.min(xs[a], xs[b], xs[c]) - left) / pixel);
          left + column * pixel <= right;
          column++
        ) {
          const [x, y] = [left + column * pixel - xs[a], top + row * pixel - ys[a]];
          const u = (x * (ys[c] - ys[a]) - y * (xs[c] - xs[a])) / area;
          const v = (y * (xs[b] - xs[a]) - x * (ys[b] - ys[a])) / area;
          if (!(u >= 0 && v >= 0 && u + v <= 1)) continue;
          const z = zs[a] + u * (zs[b] - zs[a]) + v * (zs[c] - zs[a]);
          const { near = z, far = z } = depths.get(row * 2 * side + column) ?? {};
          depths.set(row * 2 * side + column, { near: Math.min(near, z), far: Math.max(far, z) });
        }
      }
    }
    return [...depths].flatMap(([key, { near, far }]) =>
      [near, far].map((z) =>
        [left + (key % (2 * side)) * pixel, top + Math.floor(key / (2 * side)) * pixel, z]
          .map((along, axis) => vec3.scale(axes[axis], along))
          .reduce(vec3.add),
      ),
    );
  });
}
