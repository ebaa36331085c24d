/** A reference of points on the CPU, searched with three-mesh-bvh. It answers what Tessera's `Reference` does. */
import { Box3, BufferAttribute, BufferGeometry, Vector3 } from 'three';
import { PointsBVH } from 'three-mesh-bvh';
import type { Matcher } from '../geometry/compare/icp.ts';
import { leastEigenvector } from '../geometry/maths/linear.ts';
import type { Mat4 } from '../geometry/maths/mat4.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import { transformPoints } from '../geometry/meshes/merge-triangles.ts';
import { pointRadius } from '../geometry/points/point-radius.ts';

/** In `pointRadius`es: about as many neighbours as Tessera ends up with on a noisy scan. */
const NEIGHBOURHOOD = 6;

export class PeerReference {
  readonly #positions: Float32Array;
  readonly #tree: PointsBVH;
  readonly #radius: number;
  /** Worked out only for the points that ICP meets. */
  readonly #normals = new Map<number, vec3.Vec3>();
  readonly #place = new Vector3();

  constructor(positions: Float32Array) {
    this.#positions = positions;
    this.#tree = new PointsBVH(new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3)));
    this.#radius = NEIGHBOURHOOD * pointRadius([{ positions }]);
  }

  readonly match: Matcher = async (samples, poses, reach) => {
    const [moved, count] = [new Float32Array(samples.length), samples.length / 3];
    const matches = new Float32Array(4 * count * poses.length);
    poses.forEach((pose, nth) => {
      transformPoints(pose, samples, moved);
      for (let i = 0; i < count; i++) {
        const { index, distance } = this.#nearest(moved, i, reach);
        if (index < 0) continue;
        const normal = this.#normalAt(index);
        const height = vec3.dot(normal, vec3.subtract(vec3.at(moved, i), vec3.at(this.#positions, index)));
        const aside = Math.sqrt(Math.max(0, distance ** 2 - height ** 2));
        if (aside <= 0.6 * this.#radius + 0.5 * Math.abs(height))
          matches.set([...normal, height], 4 * (nth * count + i));
      }
    });
    return matches;
  };

  /** Without signs, which spares it the normals. */
  distances(points: Float32Array, pose: Mat4): Float32Array {
    const moved = new Float32Array(points.length);
    transformPoints(pose, points, moved);
    return new Float32Array(points.length / 3).map((_, i) => this.#nearest(moved, i, Infinity).distance);
  }

  /** `visit` is given each point within the squared reach, and returns the squared reach from then on. */
  #search(points: Float32Array, of: number, reach: number, visit: (index: number, squared: number) => number): void {
    const [all, place, scratch] = [this.#positions, this.#place.fromArray(points, 3 * of), new Vector3()];
    const squaredTo = (box: Box3): number => box.clampPoint(place, scratch).distanceToSquared(place);
    const order = this.#tree.geometry.index?.array;
    let limit = reach ** 2;
    this.#tree.shapecast({
      boundsTraverseOrder: squaredTo,
      intersectsBounds: (_, __, score = 0) => score < limit,
      intersectsRange(first, count) {
        for (let at = first; at < first + count; at++) {
          const i = order ? order[at] : at;
          const squared =
            (all[3 * i] - place.x) ** 2 + (all[3 * i + 1] - place.y) ** 2 + (all[3 * i + 2] - place.z) ** 2;
          if (squared < limit) limit = visit(i, squared);
        }
        return false;
      },
    });
  }

  #nearest(points: Float32Array, of: number, reach: number): { index: number; distance: number } {
    let [index, least] = [-1, Infinity];
    this.#search(points, of, reach, (i, squared) => {
      index = i;
      return (least = squared);
    });
    return { index, distance: Math.sqrt(least) };
  }

  #normalAt(index: number): vec3.Vec3 {
    const known = this.#normals.get(index);
    if (known) return known;
    const [all, sum, products] = [this.#positions, new Float64Array(3), new Float64Array(9)];
    let count = 0;
    this.#search(all, index, this.#radius, (i) => {
      count++;
      for (let a = 0; a < 3; a++) {
        sum[a] += all[3 * i + a];
        for (let b = 0; b < 3; b++) products[3 * a + b] += all[3 * i + a] * all[3 * i + b];
      }
      return this.#radius ** 2;
    });
    const normal = vec3.at(
      leastEigenvector(products.map((value, i) => value - (sum[(i / 3) | 0] * sum[i % 3]) / count)),
      0,
    );
    this.#normals.set(index, normal);
    return normal;
  }
}
